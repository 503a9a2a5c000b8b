#include "engine/core/wording.h"
#include "engine/inspect/finding_rules.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

namespace warptally {

Finding characterOfBytes(const ValueTable& values) {
    const Histogram each = values.binned(ValueTable::patternBins(SampleType::U8));
    const std::span<const std::uint64_t> counts = each.counts(0);
    const auto [entropy, chiSquare] = each.evenness(0).value_or(Evenness{});
    const std::string figures =
        fmt::format("{:.3f} bits a byte; χ² is {}, where chance gives about 255.", entropy, readable(chiSquare, 4));
    const std::uint64_t text =
        std::reduce(counts.begin() + ' ', counts.begin() + '~' + 1, counts['\t'] + counts['\n'] + counts['\r']);
    constexpr std::uint64_t fewestForChiSquare = 5 * 256;
    constexpr double rareChiSquare = 347.7; // Random bytes pass it once in 10,000 times.
    if (each.samples(0) >= fewestForChiSquare && chiSquare < rareChiSquare) {
        return {"random", Severity::Note, "As even as random or encrypted data", figures};
    }
    if (entropy > 7.5) {
        return {"compressed", Severity::Note, "Nearly random, like compressed data", figures};
    }
    if (const double share = static_cast<double>(text) / static_cast<double>(each.samples(0)); share > 0.95) {
        return {"text", Severity::Note, "It looks like text", percent(share) + " is printable ASCII."};
    }
    return {"structured", Severity::Note, "Far from random as a whole", figures};
}

void findCodes(const JudgedData& data, Value min, Value max, Findings& found) {
    std::uint64_t step = 0;
    std::uint64_t gaps = 0;
    std::uint64_t usedBits = 0;
    for (const unsigned channel : data.measured) {
        // Each channel has its own start, and the lowest bits are unused only where no start uses them.
        const Value start = data.counts.summaries[channel].min.value_or(Extreme{}).value;
        usedBits |= data.profiles[channel].step | static_cast<std::uint64_t>(std::abs(start));
        step = std::gcd(step, data.profiles[channel].step);
        gaps = std::max(gaps, data.profiles[channel].gaps);
    }
    constexpr std::uint64_t few = 8;
    if (const std::uint64_t distinct = data.profiles[data.measured.front()].distinct;
        data.measured.size() == 1 && distinct != 0 && distinct <= few) {
        found.push_back({"few_values", Severity::Note, fmt::format("Only {} values occur", distinct),
                         "It may be a mask, or labels."});
        return;
    }
    constexpr std::uint64_t fewestForAPattern = 32;
    const bool isPattern = data.all.finite >= fewestForAPattern;
    const unsigned low = isPattern && usedBits != 0 ? static_cast<unsigned>(std::countr_zero(usedBits)) : 0;
    const auto magnitude = static_cast<std::uint64_t>(std::max(max, -min - 1));
    const auto high = static_cast<unsigned>(std::bit_width(magnitude)) + (min < 0 ? 1 : 0);
    const unsigned stored = data.info.bitsPerSample();
    if (const unsigned significant = data.info.declared.significantBits; significant != 0 && significant < stored) {
        found.push_back({"bits", Severity::Note, fmt::format("{} of {} bits are significant", significant, stored),
                         "The file says so. Its values were scaled up to fill the rest."});
        return;
    }
    // A list of numbers that is no sound is seldom a measurement that was stretched.
    gaps = data.isPicture() || data.info.content == Content::Sound ? gaps : 0;
    const bool combed = (isPattern && step >> low > 1) || gaps != 0;
    if (high - low < stored) {
        const std::string zeros = low == 1 ? "The lowest bit is" : fmt::format("The lowest {} bits are", low);
        found.push_back({"bits", Severity::Note, fmt::format("{} of {} bits are in use", high - low, stored),
                         low != 0 ? zeros + " always 0."
                                  : fmt::format("Values run from {} to {}{}.", data.spelt(min), data.spelt(max),
                                                min < 0 ? ", with a bit for the sign" : "")});
    } else {
        found.push_back({"bits", Severity::Good, fmt::format("All {} bits are in use", stored),
                         !combed && data.counts.values != nullptr && data.isPicture()
                             ? "No gaps between common values."
                             : fmt::format("Values run from {} to {}.", data.spelt(min), data.spelt(max))});
    }
    if (combed) {
        found.push_back({"gaps", Severity::Warning, "Gaps in the codes",
                         gaps == 0 ? fmt::format("Values are {} apart, as after scaling up.", grouped(step))
                                   : "Missing amid common values, as after a stretch: " + grouped(gaps) + "."});
    }
}

} // namespace warptally
