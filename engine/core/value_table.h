// The count of every value of a narrow type. Any binning and any statistic follows from it, without the data.
#pragma once

#include "engine/core/histogram.h"
#include "engine/core/summary.h"

namespace warptally {

class ValueTable {
public:
    /// Whether such data gets one: a narrow type, in at most `mostBytes`. Counting holds a few copies of that.
    static bool suits(SampleType type, unsigned channels, std::uint64_t mostBytes = 32 << 20) {
        return isNarrow(type) && (channels * sizeof(std::uint64_t) << 8 * bytesOf(type)) <= mostBytes;
    }

    /// The table is counted like any histogram: the samples' bits, as this unsigned type, in `patternBins`.
    static SampleType patternType(SampleType type) { return bytesOf(type) == 1 ? SampleType::U8 : SampleType::U16; }
    static const BinSpec& patternBins(SampleType type);

    ValueTable(SampleType type, Histogram patterns) : m_type(type), m_patterns(std::move(patterns)) {}

    /// Forgets the samples of this rank: so many of each channel, or with no counts all of them.
    void remove(std::uint64_t rank, std::span<const std::uint64_t> counts);

    SampleType type() const { return m_type; }
    const Histogram& patterns() const { return m_patterns; }
    std::uint64_t countOf(unsigned channel, std::uint64_t key) const {
        return key < m_patterns.bins().size() ? m_patterns.counts(channel)[encodingOf(m_type).bitsOf(key)] : 0;
    }
    Histogram binned(const BinSpec& bins) const;
    /// Complete but for the indexes of the extremes.
    Summary summary(unsigned channel) const;

    struct Occurrence {
        Value value;
        std::uint64_t count;
    };

    /// The finite values that occur, in order.
    std::vector<Occurrence> occurrences(unsigned channel) const;

private:
    SampleType m_type;
    Histogram m_patterns;
};

} // namespace warptally
