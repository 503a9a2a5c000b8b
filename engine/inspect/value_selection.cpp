#include "engine/inspect/value_selection.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

namespace warptally {
namespace {

/// `Stride` is the run's number of channels, or zero for any. With one, the loop is vectorised.
template <class Word, unsigned Stride>
void addHits(const SampleView& run, unsigned channel, KeyRange keys, std::uint8_t* hits) {
    const kernels::Encoding encoding = encodingOf(run.type);
    const std::byte* const samples = run.data + channel * sizeof(Word);
    const std::uint64_t stride = Stride != 0 ? Stride : run.channels;
    const auto first = static_cast<Word>(keys.first);
    const auto span = static_cast<Word>(keys.last - keys.first);
    for (std::uint64_t pixel = 0, end = run.width; pixel < end; ++pixel) {
        hits[pixel] |= static_cast<Word>(encoding.keyOf(wordAt<Word>(samples, pixel * stride)) - first) <= span ? 1 : 0;
    }
}

std::optional<KeyRange> keysBetween(SampleType type, double low, double high, bool withHigh) {
    const std::optional<std::uint64_t> first = firstKeyFrom(type, low);
    const std::optional<std::uint64_t> beyond = firstKeyFrom(type, high, withHigh);
    if (!first || first == beyond) {
        return std::nullopt;
    }
    return KeyRange{*first, beyond ? *beyond - 1 : encodingOf(type).lastFinite};
}

} // namespace

bool areAmong(const std::vector<unsigned>& channels, std::size_t count) {
    return channels.empty() || std::ranges::max(channels) < count;
}

void requireAmong(const std::vector<unsigned>& channels, std::size_t count) {
    if (!areAmong(channels, count)) {
        throw UsageError(Option::Channel, "this data has only " + counted(count, "channel") + ".");
    }
}

KeyRange keysOf(SampleType type, Value value) {
    if (isFloat(type)) {
        return keysBetween(type, static_cast<double>(value), static_cast<double>(value), true).value_or(KeyRange{});
    }
    const auto key = static_cast<std::uint64_t>(value - valueOfKey(type, 0));
    return {key, key};
}

std::optional<KeyRange> keysOfBins(SampleType type, const BinSpec& bins, unsigned first, unsigned last) {
    return keysBetween(type, bins.edges()[first], bins.edges()[last + 1],
                       last + 1 == bins.size() && bins.upperEnd() == UpperEnd::Closed);
}

std::optional<Value> onlyValueOf(SampleType type, const BinSpec& bins, unsigned bin) {
    const std::optional<KeyRange> keys = keysOfBins(type, bins, bin, bin);
    if (!keys || valueOfKey(type, keys->first) != valueOfKey(type, keys->last)) {
        return std::nullopt;
    }
    return valueOfKey(type, keys->last);
}

std::vector<KeyRange> nanKeys(SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    return {{0, encoding.firstFinite - 2}, {encoding.lastFinite + 2, encoding.lastFinite + encoding.firstFinite}};
}

std::vector<KeyRange> infiniteKeys(SampleType type) {
    const kernels::Encoding& encoding = encodingOf(type);
    return {{encoding.firstFinite - 1, encoding.firstFinite - 1}, {encoding.lastFinite + 1, encoding.lastFinite + 1}};
}

void findHits(const SampleView& run, const ValueSelection& selection, std::vector<std::uint8_t>& hits) {
    requireAmong(selection.channels, run.channels);
    hits.assign(run.width, 0);
    kernels::withWord(bytesOf(run.type), [&]<class Word>(Word) {
        const auto add = run.channels == 1 ? addHits<Word, 1> : addHits<Word, 0>;
        const kernels::Encoding encoding = encodingOf(run.type);
        std::vector<std::uint8_t> ofChannel;
        for (const unsigned channel : selection.channels) {
            ofChannel.assign(run.leftOut.any() ? run.width : 0, 0);
            for (const KeyRange& keys : selection.keys) {
                add(run, channel, keys, run.leftOut.any() ? ofChannel.data() : hits.data());
            }
            for (std::uint64_t pixel = 0; pixel < ofChannel.size(); ++pixel) {
                const bool isLeftOut = run.isLeftOut<Word>(pixel * run.channels + channel, encoding);
                hits[pixel] |= isLeftOut ? selection.ofLeftOut : ofChannel[pixel];
            }
        }
    });
}

} // namespace warptally
