#include "engine/core/value_table.h"

#include <algorithm>

namespace warptally {

const BinSpec& ValueTable::patternBins(SampleType type) {
    if (bytesOf(type) == 1) {
        static const BinSpec bytes = BinSpec::even(256, 0, 256);
        return bytes;
    }
    static const BinSpec words = BinSpec::even(65536, 0, 65536);
    return words;
}

void ValueTable::remove(std::uint64_t rank, std::span<const std::uint64_t> counts) {
    const kernels::Encoding& encoding = encodingOf(m_type);
    for (unsigned channel = 0; channel < m_patterns.channels(); ++channel) {
        const std::span<std::uint64_t> byPattern = m_patterns.counters(channel);
        std::uint64_t& count = byPattern[encoding.bitsOf(rank)];
        count -= counts.empty() ? count : std::min(count, counts[channel]);
        if (counts.empty() && isFloat(m_type) && rank == encoding.zeroKey()) {
            byPattern[encoding.bitsOf(rank - 1)] = 0;
        }
    }
}

Histogram ValueTable::binned(const BinSpec& bins) const {
    Histogram result(bins, m_patterns.channels());
    const kernels::Encoding& encoding = encodingOf(m_type);
    const auto slotOf = [&](std::uint64_t key) {
        if (key >= encoding.firstFinite && key <= encoding.lastFinite) {
            return bins.slotOf(encoding.isFloat()
                                   ? kernels::floatValue(encoding, static_cast<std::uint16_t>(encoding.bitsOf(key)))
                                   : static_cast<int>(key) - static_cast<int>(encoding.zeroKey()));
        }
        const Outside infinity = key < encoding.firstFinite ? kernels::MinusInfinity : kernels::PlusInfinity;
        return bins.size() +
               (key + 1 == encoding.firstFinite || key - 1 == encoding.lastFinite ? infinity : kernels::NotANumber);
    };
    // By value and not by thresholds, whose cost grows with the bins.
    for (unsigned channel = 0; channel < result.channels(); ++channel) {
        const std::span<const std::uint64_t> byPattern = m_patterns.counts(channel);
        const std::span<std::uint64_t> counters = result.counters(channel);
        for (std::uint64_t key = 0; key < byPattern.size(); ++key) {
            if (const std::uint64_t count = byPattern[encoding.bitsOf(key)]; count != 0) {
                counters[slotOf(key)] += count;
            }
        }
    }
    return result;
}

std::vector<ValueTable::Occurrence> ValueTable::occurrences(unsigned channel) const {
    const kernels::Encoding& encoding = encodingOf(m_type);
    const std::span<const std::uint64_t> counts = m_patterns.counts(channel);
    std::vector<Occurrence> found;
    for (std::uint64_t key = encoding.firstFinite; key <= encoding.lastFinite; ++key) {
        const std::uint64_t count = counts[encoding.bitsOf(key)];
        if (count == 0) {
            continue;
        }
        const Value value = valueOfKey(m_type, key) + 0; // The two zeros are one value.
        if (found.empty() || found.back().value != value) {
            found.push_back({value, 0});
        }
        found.back().count += count;
    }
    return found;
}

Summary ValueTable::summary(unsigned channel) const {
    const std::vector<Occurrence> values = occurrences(channel);
    Summary summary;
    if (values.empty()) {
        return summary;
    }
    summary.min = {values.front().value, 0};
    summary.max = {values.back().value, 0};
    for (const auto& [value, count] : values) {
        summary.finite += count;
        summary.mean += value * count;
        if (value > 0 && !summary.minPositive) {
            summary.minPositive = value;
        }
    }
    summary.mean /= summary.finite;
    for (const auto& [value, count] : values) {
        summary.squaredDeviations += (value - summary.mean) * (value - summary.mean) * count;
    }
    return summary;
}

} // namespace warptally
