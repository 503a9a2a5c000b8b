#pragma once

#include "engine/core/histogram.h"

namespace warptally {

/// Answers questions about millions of one channel's bins without reading them all. Each call is given the counts that
/// it was made of.
class CountIndex {
public:
    using Counts = std::span<const std::uint64_t>;

    CountIndex(const Histogram& histogram, unsigned channel);

    const std::optional<Evenness>& evenness() const { return m_evenness; }
    /// Of the bins before `end`.
    std::uint64_t sumBefore(Counts counts, std::size_t end) const;
    /// The first bin with which the sum reaches `sum`, or else the number of bins.
    std::size_t binReaching(Counts counts, double sum) const;
    /// Zero where there is no bin from `first` to before `end`.
    std::uint64_t peak(Counts counts, std::size_t first, std::size_t end) const;
    /// The first of the tallest.
    std::size_t tallestBin(Counts counts) const;

private:
    static constexpr std::size_t blockBins = 256;

    std::optional<Evenness> m_evenness;
    std::vector<std::uint64_t> m_before; ///< For each block, and for the end.
    std::vector<std::uint64_t> m_peaks;
};

} // namespace warptally
