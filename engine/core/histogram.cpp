#include "engine/core/histogram.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace warptally {

void requireRoom(const BinSpec& bins, unsigned channels) {
    if (std::uint64_t{channels} * (bins.size() + kernels::OutsideSlots) > maxCounters) {
        throw UsageError(Option::Bins,
                         fmt::format("{} channels of {} bins pass the limit of {} counters. Use fewer bins.",
                                     grouped(channels), grouped(bins.size()), grouped(4 * maxBins)));
    }
}

Histogram::Histogram(BinSpec bins, unsigned channels) : m_bins(std::move(bins)) {
    requireRoom(m_bins, channels);
    m_slots.resize(channels * slotsPerChannel());
}

std::span<std::uint64_t> Histogram::counters(unsigned channel) {
    return std::span(m_slots).subspan(channel * slotsPerChannel(), slotsPerChannel());
}

std::span<const std::uint64_t> Histogram::counters(unsigned channel) const {
    return std::span(m_slots).subspan(channel * slotsPerChannel(), slotsPerChannel());
}

std::uint64_t Histogram::samples(unsigned channel) const {
    return std::reduce(counters(channel).begin(), counters(channel).end());
}

std::optional<Evenness> Histogram::evenness(unsigned channel) const {
    const std::span<const std::uint64_t> all = counts(channel);
    const auto total = static_cast<double>(std::reduce(all.begin(), all.end()));
    if (total == 0) {
        return std::nullopt;
    }
    const double expected = total / m_bins.size();
    Evenness result;
    unsigned empty = m_bins.size();
    // Where bins are many, their counts repeat, and a logarithm for each would take much of a frame.
    std::array<std::pair<std::uint64_t, double>, 512> terms{};
    for (const std::uint64_t count : all) {
        if (count != 0) {
            const auto found = static_cast<double>(count);
            auto& [ofCount, term] = terms[count % terms.size()];
            if (std::exchange(ofCount, count) != count) {
                term = found / total * std::log2(found / total);
            }
            result.entropy -= term;
            result.chiSquare += (found - expected) * (found - expected);
            --empty;
        }
    }
    result.chiSquare = result.chiSquare / expected + empty * expected;
    return result;
}

} // namespace warptally
