#include "engine/dataset/leaving_out.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

/// What makes a sample or a whole pixel be left out.
struct Rules {
    std::vector<KeyRange> values;
    std::vector<KeyRange> colors; ///< Of a stored colour, from which the pixel's value is derived.
    bool transparent = false;
    std::vector<std::shared_ptr<Dataset>> masks;

    bool areOfPixels() const { return !colors.empty() || transparent || !masks.empty(); }
};

template <class Word>
bool isIn(const KeyRange& keys, const kernels::Encoding& encoding, Word bits) {
    return static_cast<Word>(encoding.keyOf(bits) - keys.first) <= static_cast<Word>(keys.last - keys.first);
}

/// Sets the mark of each pixel whose sample in `channel` is among `keys`.
void markPixels(const SampleView& run, unsigned channel, const KeyRange keys, std::uint8_t* marks) {
    kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
        const kernels::Encoding encoding = encodingOf(run.type);
        for (std::uint64_t pixel = 0; pixel < run.width; ++pixel) {
            marks[pixel] |= isIn(keys, encoding, wordAt<Word>(run.data, pixel * run.channels + channel)) ? 1 : 0;
        }
    });
}

KeyRange keysOfZero(SampleType type) {
    return keysIn({0, 0}, type).value_or(KeyRange{});
}

/// Scaling rounds: -9999 × 0.1 is -999.9000000000001, which a user knows as -999.9.
std::vector<ValueRange> widened(std::vector<ValueRange> ranges, const Declared& declared) {
    double offset = 0;
    for (const Polynomial& scale : declared.scales) {
        offset = std::max(offset, std::abs(scale[0]));
    }
    const auto slack = [&](Value end) { return std::isfinite(end) ? std::ldexp(std::abs(end) + offset, -50) : 0; };
    for (ValueRange& range : ranges) {
        range = {range.low - slack(range.low), range.high + slack(range.high)};
    }
    return ranges;
}

class LeavingOut final : public Dataset {
public:
    LeavingOut(DatasetInfo description, std::shared_ptr<Dataset> counted, std::shared_ptr<Dataset> stored, Rules rules)
        : Dataset(std::move(description)), m_counted(std::move(counted)), m_stored(std::move(stored)),
          m_rules(std::move(rules)) {}

    std::uint64_t granule() const override { return m_counted->granule(); }
    bool readsAnywhere() const override {
        return m_counted->readsAnywhere() && std::ranges::all_of(m_rules.masks, &Dataset::readsAnywhere);
    }
    const std::byte* memory() const override { return replacesAny() ? nullptr : m_counted->memory(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        readFlagged(first, count, target, nullptr);
    }

    void readFlagged(std::uint64_t first, std::uint64_t count, std::byte* target, std::uint8_t* flags) override {
        m_counted->read(first, count, target);
        if (!replacesAny()) {
            return;
        }
        const std::vector<std::uint8_t> marks = pixelsLeftOut(first, info().view(target, count));
        parallelPieces(count, divideUp(64 << 10, info().channelCount()), [&](std::uint64_t start, std::uint64_t size) {
            const std::uint64_t sample = start * info().channelCount();
            kernels::withWord(bytesOf(info().type), [&]<class Word>(Word) {
                replace<Word>(target + sample * sizeof(Word), size, &marks[start],
                              flags != nullptr ? flags + sample : nullptr);
            });
        });
    }

private:
    bool replacesAny() const { return m_rules.areOfPixels() || !m_rules.values.empty(); }

    std::vector<std::uint8_t> pixelsLeftOut(std::uint64_t first, SampleView colors) const {
        std::vector<std::uint8_t> marks(colors.width);
        for (const std::shared_ptr<Dataset>& mask : m_rules.masks) {
            const HostBuffer samples(colors.width * mask->info().pixelBytes());
            mask->read(first, colors.width, samples.get());
            markPixels(mask->info().view(samples.get(), colors.width), 0, keysOfZero(mask->info().type), marks.data());
        }
        const DatasetInfo& stored = m_stored->info();
        HostBuffer again;
        if (m_stored != m_counted && (m_rules.transparent || !m_rules.colors.empty())) {
            again = HostBuffer(colors.width * stored.pixelBytes());
            m_stored->read(first, colors.width, again.get());
            colors = stored.view(again.get(), colors.width);
        }
        for (unsigned channel = 0; channel < stored.channelCount(); ++channel) {
            if (m_rules.transparent && stored.channels[channel].role == ChannelRole::Alpha) {
                markPixels(colors, channel, keysOfZero(stored.type), marks.data());
            }
            for (const KeyRange& keys : channel < 3 ? std::span(m_rules.colors) : std::span<const KeyRange>()) {
                markPixels(colors, channel, keys, marks.data());
            }
        }
        const std::vector<Value>& keys = stored.declared.colorKeys;
        for (std::size_t key = 0; m_rules.transparent && key < keys.size(); key += colors.channels) {
            std::vector<std::byte> color(colors.pixelBytes());
            for (unsigned channel = 0; channel < colors.channels; ++channel) {
                const auto bits = static_cast<std::uint64_t>(keys[key + channel]);
                std::memcpy(&color[channel * bytesOf(colors.type)], &bits, bytesOf(colors.type));
            }
            for (std::uint64_t pixel = 0; pixel < colors.width; ++pixel) {
                marks[pixel] |=
                    std::ranges::equal(color, std::span(colors.data + pixel * color.size(), color.size())) ? 1 : 0;
            }
        }
        return marks;
    }

    template <class Word>
    void replace(std::byte* data, std::uint64_t pixels, const std::uint8_t* marks, std::uint8_t* flags) const {
        const unsigned channels = info().channelCount();
        std::vector<std::uint8_t> own(flags == nullptr ? pixels * channels : 0);
        flags = flags == nullptr ? own.data() : flags;
        for (std::uint64_t pixel = 0; pixel < pixels; ++pixel) {
            std::fill_n(flags + pixel * channels, channels, marks[pixel]);
        }
        for (const KeyRange& keys : m_rules.values) {
            markPixels({data, info().type, 1, pixels * channels}, 0, keys, flags);
        }
        const auto filler = static_cast<Word>(encodingOf(info().type).bitsOf(info().leftOut.rank.value_or(0)));
        for (std::uint64_t sample = 0; sample < pixels * channels; ++sample) {
            const Word word = flags[sample] != 0 ? filler : wordAt<Word>(data, sample);
            std::memcpy(data + sample * sizeof word, &word, sizeof word);
        }
    }

    std::shared_ptr<Dataset> m_counted;
    std::shared_ptr<Dataset> m_stored;
    Rules m_rules;
};

} // namespace

std::shared_ptr<Dataset> leavingOut(std::shared_ptr<Dataset> counted, std::shared_ptr<Dataset> stored,
                                    std::vector<std::shared_ptr<Dataset>> masks, const Ignored& ignored) {
    DatasetInfo info = counted->info();
    LeftOut& leftOut = info.leftOut;
    Rules rules{{}, {}, ignored.transparent && stored->info().hasTransparency(), std::move(masks)};
    const auto add = [&](const std::vector<ValueRange>& ranges, SampleType type, std::vector<KeyRange>& target) {
        for (const ValueRange& range : ranges) {
            leftOut.nan = leftOut.nan || (range.isNan() && isFloat(info.type));
            if (const std::optional<KeyRange> keys = range.isNan() ? std::nullopt : keysIn(range, type);
                keys && std::ranges::count(target, *keys) == 0) {
                target.push_back(*keys);
            }
        }
    };
    add(stored->info().noData, stored->info().type, counted == stored ? rules.values : rules.colors);
    const bool isRounded = info.isScaled && isFloat(info.type) && !info.declared.scales.empty();
    add(isRounded ? widened(ignored.values, info.declared) : ignored.values, info.type, rules.values);

    // The filler is a finite value that is left out anyway. Where there is none, zero stands in, and flags tell.
    const kernels::Encoding& encoding = encodingOf(info.type);
    for (const KeyRange& keys : rules.values) {
        if (const std::uint64_t key = std::max(keys.first, encoding.firstFinite);
            !leftOut.rank && key <= std::min(keys.last, encoding.lastFinite)) {
            leftOut.rank = isFloat(info.type) && key == encoding.zeroKey() - 1 ? key + 1 : key;
        }
    }
    if (!leftOut.rank && (rules.areOfPixels() || !rules.values.empty())) {
        leftOut.rank = encoding.zeroKey();
        leftOut.flagged = true;
    }
    std::erase_if(rules.values, [&](const KeyRange& keys) { // The filler itself needs no replacing.
        return keys.last == leftOut.skippable() &&
               valueOfKey(info.type, keys.first) == valueOfKey(info.type, keys.last);
    });
    return leftOut.any()
               ? std::make_shared<LeavingOut>(std::move(info), std::move(counted), std::move(stored), std::move(rules))
               : counted;
}

void subtractLeftOut(Histogram& histogram, const DatasetInfo& info, const std::vector<Summary>& summaries,
                     double share) {
    const std::size_t bins = histogram.bins().size();
    for (unsigned channel = 0; channel < histogram.channels() && info.leftOut.any(); ++channel) {
        const std::span<std::uint64_t> counters = histogram.counters(channel);
        if (info.leftOut.rank) {
            const std::uint64_t finite = std::reduce(
                counters.begin(), counters.begin() + static_cast<std::ptrdiff_t>(bins) + kernels::NotANumber);
            const std::uint64_t kept =
                std::min(finite, static_cast<std::uint64_t>(Value{share} * summaries[channel].finite));
            std::uint64_t& counter = counters[histogram.bins().exactSlotOf(valueOfKey(info.type, *info.leftOut.rank))];
            counter -= std::min(counter, finite - kept);
        }
        if (info.leftOut.nan) {
            counters[bins + kernels::NotANumber] = 0;
        }
    }
}

} // namespace warptally
