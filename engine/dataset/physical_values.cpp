#include "engine/dataset/physical_values.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/decoded_once.h"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

namespace warptally {
namespace {

/// No data is recognised before scaling, and given a value that no measurement has.
constexpr double scaledNoData = std::numeric_limits<double>::lowest();

class PhysicalValues final : public Dataset {
public:
    PhysicalValues(DatasetInfo description, std::shared_ptr<Dataset> stored)
        : Dataset(std::move(description)), m_stored(std::move(stored)),
          m_scales(info().declared.scales.empty() ? std::vector<Polynomial>{{0, 1}} : info().declared.scales) {
        for (const ValueRange& range : m_stored->info().noData) {
            if (const std::optional<KeyRange> keys =
                    range.isNan() ? std::nullopt : keysIn(range, m_stored->info().type)) {
                m_noData.push_back(
                    {valueOfKey(m_stored->info().type, keys->first), valueOfKey(m_stored->info().type, keys->last)});
            }
        }
        const SampleType type = m_stored->info().type;
        if (isNarrow(type) && m_scales.size() == 1 && m_stored->info().samples() >> 8 * bytesOf(type) != 0) {
            std::vector<std::byte> patterns(bytesOf(type) << 8 * bytesOf(type));
            for (std::size_t bits = 0; bits * bytesOf(type) < patterns.size(); ++bits) {
                std::memcpy(&patterns[bits * bytesOf(type)], &bits, bytesOf(type));
            }
            m_table.resize(bytesOf(info().type) << 8 * bytesOf(type));
            workOut(patterns.data(), 0, patterns.size() / bytesOf(type), m_table.data());
        }
    }

    bool mayBeShared() const override { return m_stored->mayBeShared(); }

    std::shared_ptr<Dataset> byTiles() const override {
        const std::shared_ptr<Dataset> stored = m_stored->byTiles();
        if (!stored) {
            return nullptr;
        }
        DatasetInfo reordered = info();
        reordered.tileOrder = stored->info().tileOrder;
        return std::make_shared<PhysicalValues>(std::move(reordered), stored);
    }

    std::uint64_t granule() const override { return m_stored->granule(); }
    bool readsAnywhere() const override { return m_stored->readsAnywhere(); }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const SampleType type = m_stored->info().type;
        const unsigned bytes = bytesOf(type);
        const std::uint64_t samples = count * info().channelCount();
        if (!isFloat(info().type) && !info().declared.wholeType) {
            m_stored->read(first, count, target);
            for (std::uint64_t i = 0; i < samples; ++i) {
                target[(i + 1) * bytes - 1] ^= std::byte{0x80};
            }
            return;
        }
        const HostBuffer stored(samples * bytes);
        m_stored->read(first, count, stored.get());
        parallelPieces(samples, 32 << 10, [&](std::uint64_t start, std::uint64_t size) {
            m_table.empty() ? workOut(stored.get(), start, start + size, target)
            : bytes == 1    ? lookUp<std::uint8_t>(stored.get(), start, start + size, target)
                            : lookUp<std::uint16_t>(stored.get(), start, start + size, target);
        });
    }

private:
    template <class Stored>
    void lookUp(const std::byte* stored, std::uint64_t first, std::uint64_t end, std::byte* target) const {
        kernels::withWord(bytesOf(info().type), [&, table = m_table.data()]<class Word>(Word) {
            for (std::uint64_t i = first; i < end; ++i) {
                std::memcpy(target + i * sizeof(Word), table + wordAt<Stored>(stored, i) * sizeof(Word), sizeof(Word));
            }
        });
    }

    void workOut(const std::byte* stored, std::uint64_t first, std::uint64_t end, std::byte* target) const {
        const SampleType type = m_stored->info().type;
        const unsigned storedBytes = bytesOf(type);
        const unsigned bytes = bytesOf(info().type);
        const bool isWhole = !isFloat(info().type);
        for (std::uint64_t i = first, channel = first % m_scales.size(); i < end; ++i) {
            const double value = physical(valueAt(type, stored + i * storedBytes), m_scales[channel]);
            if (isWhole) {
                const auto whole = static_cast<std::int64_t>(value);
                std::memcpy(target + i * bytes, &whole, bytes);
            } else {
                std::memcpy(target + i * sizeof value, &value, sizeof value);
            }
            channel = channel + 1 == m_scales.size() ? 0 : channel + 1;
        }
    }

    double physical(Value stored, const Polynomial& scale) const {
        if (stored == info().declared.blank) {
            return std::nan("");
        }
        if (!info().declared.wholeType && std::ranges::any_of(m_noData, [&](const ValueRange& range) {
                return range.low <= stored && stored <= range.high;
            })) {
            return scaledNoData;
        }
        if (bytesOf(m_stored->info().type) == 8 && !isFloat(m_stored->info().type) && scale.size() == 2 &&
            scale[1] == 1) {
            const Value exact = stored + scale[0];
            if (std::abs(exact) > 0x1p53L && static_cast<double>(exact) != exact) {
                throw DecodeError(
                    info().path,
                    "its blank value or offset needs float64, in which its 64-bit integers would be rounded.",
                    {{Option::Values, "stored"}});
            }
            return static_cast<double>(exact);
        }
        double value = scale.back();
        for (std::size_t power = scale.size() - 1; power-- != 0;) {
            value = value * static_cast<double>(stored) + scale[power];
        }
        return value;
    }

    std::shared_ptr<Dataset> m_stored;
    std::vector<Polynomial> m_scales;
    std::vector<ValueRange> m_noData;
    std::vector<std::byte> m_table; ///< By stored bits, where there are more samples than values.
};

/// "0.001 × stored - 5", in the unit.
std::string describeScale(const Declared& declared) {
    std::string text;
    const Polynomial& scale = declared.scales.front();
    for (std::size_t power = scale.size(); power-- != 0;) {
        const double factor = scale[power];
        const std::string term = power == 0 ? fmt::format("{}", std::abs(factor))
                                            : (std::abs(factor) == 1 ? "" : fmt::format("{} × ", std::abs(factor))) +
                                                  "stored" + (power == 1 ? "" : fmt::format("^{}", power));
        text += factor == 0 ? "" : (text.empty() ? (factor < 0 ? "-" : "") : factor < 0 ? " - " : " + ") + term;
    }
    return (text.empty() ? "0" : text) + (declared.unit.empty() ? "" : ", in " + printable(declared.unit)) +
           (std::ranges::count(declared.scales, scale) == std::ssize(declared.scales)
                ? ""
                : ", for its first channel, and others for the rest");
}

void markNoData(Dataset& dataset, bool blanksToo) {
    DatasetInfo& info = dataset.mutableInfo();
    std::string listed = info.hasMaskBand ? "the pixels outside its mask band" : "";
    for (const std::string& text : info.declared.noData) {
        if (const std::optional<ValueRange> value = valueRangeSpelt(text)) {
            info.noData.push_back(*value);
            listed += (listed.empty() ? "" : ", and ") + printable(text);
        }
    }
    // The greatest f32 is often written with too few digits to name it.
    for (const double most : {-FLT_MAX, FLT_MAX}) {
        const auto isNear = [most](const ValueRange& value) { return std::abs(value.low / most - 1) < 1e-5; };
        info.noData.insert(info.noData.end(),
                           info.type == SampleType::F32 && std::ranges::any_of(info.noData, isNear) ? 1 : 0,
                           {most, most});
    }
    if (const std::optional<Value> blank = blanksToo ? info.declared.blank : std::nullopt) {
        info.noData.push_back({*blank, *blank});
        listed += (listed.empty() ? "" : ", and ") + spell(info.noData.back(), info.type);
    }
    if (!listed.empty()) {
        info.notices.push_back(
            {"Left out wherever they occur, because this file marks them as no data: " + listed + ".",
             Diagnostic::Part,
             Option::None,
             {{Option::Ignore, "none"}}});
    }
}

} // namespace

SampleType physicalType(SampleType stored, const Declared& declared) {
    if (declared.scales.empty() && !declared.blank) {
        return stored;
    }
    if (declared.wholeType) {
        return *declared.wholeType;
    }
    for (const SampleType other : allSampleTypes) {
        const Polynomial shift{static_cast<double>(valueOfKey(other, 0) - valueOfKey(stored, 0)), 1};
        if (!isFloat(stored) && !isFloat(other) && bytesOf(other) == bytesOf(stored) && other != stored &&
            !declared.blank && std::ranges::count(declared.scales, shift) == std::ssize(declared.scales)) {
            return other;
        }
    }
    return SampleType::F64;
}

std::shared_ptr<Dataset> asDeclared(std::shared_ptr<Dataset> stored, const FileSource& source) {
    const Declared& declared = stored->info().declared;
    const bool scales =
        source.values == ValueKind::AsFormatSuggests ? declared.scaledByDefault : source.values == ValueKind::Physical;
    if (declared.isPrescaled && (source.values == ValueKind::Stored || source.keepsNoData)) {
        throw UsageError(source.keepsNoData ? Option::Ignore : Option::Values,
                         "the slices of " + source.path +
                             " differ in their scale or their padding, so only their "
                             "physical values without padding can be counted together. Open one file of them.");
    }
    if (!source.keepsNoData) {
        markNoData(*stored, !scales);
    }
    if (declared.filler) {
        stored->mutableInfo().noData.push_back({*declared.filler, *declared.filler});
    }
    const SampleType type = physicalType(stored->info().type, declared);
    // A shift to unsigned integers is how FITS stores that type, and no news.
    if (!declared.scales.empty() && (isSigned(type) || !scales)) {
        stored->mutableInfo().notices.push_back(
            {fmt::format("This file declares a scale: {}. The {} values are counted.", describeScale(declared),
                         scales ? "physical" : "stored"),
             Diagnostic::Notice,
             Option::None,
             {{Option::Values, scales ? "stored" : "physical"}}});
    }
    if (!scales || (declared.scales.empty() && !declared.blank)) {
        return stored;
    }
    DatasetInfo info = stored->info();
    for (ValueRange& value : info.noData) {
        if (!value.isNan()) {
            value = isFloat(type) ? ValueRange{scaledNoData, scaledNoData}
                                  : ValueRange{value.low + declared.scales[0][0], value.high + declared.scales[0][0]};
        }
    }
    info.type = type;
    info.isScaled = true;
    info.storedBits = 0;
    info.isCompressed = false; // What is kept are the stored values, which take less room.
    auto physical = std::make_shared<PhysicalValues>(std::move(info), decodedOnce(stored, type));
    physical->masks() = stored->masks();
    return physical;
}

} // namespace warptally
