#include "engine/core/count_index.h"

#include <algorithm>
#include <numeric>

namespace warptally {
namespace {

std::uint64_t greatestOf(std::span<const std::uint64_t> counts) {
    return std::reduce(counts.begin(), counts.end(), std::uint64_t{0},
                       [](std::uint64_t a, std::uint64_t b) { return a < b ? b : a; });
}

} // namespace

CountIndex::CountIndex(const Histogram& histogram, unsigned channel)
    : m_evenness(histogram.evenness(channel)), m_before{0} {
    const Counts counts = histogram.counts(channel);
    for (std::size_t first = 0; first < counts.size(); first += blockBins) {
        const Counts block = counts.subspan(first, std::min(blockBins, counts.size() - first));
        m_before.push_back(std::reduce(block.begin(), block.end(), m_before.back()));
        m_peaks.push_back(greatestOf(block));
    }
}

std::uint64_t CountIndex::sumBefore(Counts counts, std::size_t end) const {
    const Counts rest = counts.first(end).last(end % blockBins);
    return std::reduce(rest.begin(), rest.end(), m_before[end / blockBins]);
}

std::size_t CountIndex::binReaching(Counts counts, double sum) const {
    const auto isShort = [sum](std::uint64_t soFar) { return static_cast<double>(soFar) < sum; };
    const auto block = static_cast<std::size_t>(std::partition_point(m_before.begin() + 1, m_before.end(), isShort) -
                                                m_before.begin() - 1);
    std::size_t bin = std::min(block * blockBins, counts.size());
    for (std::uint64_t soFar = m_before[block]; bin < counts.size() && isShort(soFar += counts[bin]);) {
        ++bin;
    }
    return bin;
}

std::uint64_t CountIndex::peak(Counts counts, std::size_t first, std::size_t end) const {
    const std::size_t firstBlock = (first + blockBins - 1) / blockBins;
    const std::size_t endBlock = end / blockBins;
    if (firstBlock >= endBlock) {
        return greatestOf(counts.first(end).subspan(std::min(first, end)));
    }
    return std::max({greatestOf(counts.first(firstBlock * blockBins).subspan(first)),
                     greatestOf(std::span(m_peaks).first(endBlock).subspan(firstBlock)),
                     greatestOf(counts.first(end).subspan(endBlock * blockBins))});
}

std::size_t CountIndex::tallestBin(Counts counts) const {
    const auto block = std::ranges::max_element(m_peaks);
    return std::find(counts.begin() + (block - m_peaks.begin()) * std::ptrdiff_t{blockBins}, counts.end(), *block) -
           counts.begin();
}

} // namespace warptally
