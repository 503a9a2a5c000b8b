#include "engine/core/value_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warptally {
namespace {

/// Calls `visit(key, count)` in order, for each key that occurs.
template <class Visit>
void forEachOccurring(const kernels::Encoding encoding, std::span<const std::uint64_t> byPattern, Visit visit) {
    // An aligned block of keys has the bit patterns of an aligned block. Most blocks are empty, and are skipped whole.
    constexpr std::uint64_t block = 32;
    for (std::uint64_t first = 0; first < byPattern.size(); first += block) {
        const std::span patterns = byPattern.subspan(encoding.bitsOf(first) / block * block).first<block>();
        if (std::reduce(patterns.begin(), patterns.end(), std::uint64_t{0}, std::bit_or()) == 0) {
            continue;
        }
        for (std::uint64_t key = first; key < first + block; ++key) {
            if (const std::uint64_t count = byPattern[encoding.bitsOf(key)]; count != 0) {
                visit(key, count);
            }
        }
    }
}

/// Of a finite key.
double narrowValueOf(const kernels::Encoding& encoding, std::uint64_t key) {
    return encoding.isFloat() ? kernels::floatValue(encoding, static_cast<std::uint16_t>(encoding.bitsOf(key)))
                              : static_cast<int>(key) - static_cast<int>(encoding.zeroKey());
}

} // namespace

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
            return bins.slotOf(narrowValueOf(encoding, key));
        }
        const Outside infinity = key < encoding.firstFinite ? kernels::MinusInfinity : kernels::PlusInfinity;
        return bins.size() +
               (key + 1 == encoding.firstFinite || key - 1 == encoding.lastFinite ? infinity : kernels::NotANumber);
    };
    // By value and not by thresholds, whose cost grows with the bins.
    for (unsigned channel = 0; channel < result.channels(); ++channel) {
        const std::span<std::uint64_t> counters = result.counters(channel);
        forEachOccurring(encoding, m_patterns.counts(channel),
                         [&](std::uint64_t key, std::uint64_t count) { counters[slotOf(key)] += count; });
    }
    return result;
}

std::vector<ValueTable::Occurrence> ValueTable::occurrences(unsigned channel) const {
    const kernels::Encoding& encoding = encodingOf(m_type);
    std::vector<Occurrence> found;
    double last = 0;
    forEachOccurring(encoding, m_patterns.counts(channel), [&](std::uint64_t key, std::uint64_t count) {
        if (key < encoding.firstFinite || key > encoding.lastFinite) {
            return;
        }
        const double value = narrowValueOf(encoding, key) + 0; // The two zeros are one value.
        Occurrence& occurrence =
            std::exchange(last, value) == value && !found.empty() ? found.back() : found.emplace_back();
        occurrence.value = value;
        occurrence.count += count;
    });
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
