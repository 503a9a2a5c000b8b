#include "engine/core/histogram.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace warptally {

void requireRoom(const BinSpec& bins, unsigned channels) {
    if (std::uint64_t{channels} * (bins.size() + kernels::OutsideSlots) > maxCounters) {
        throw UsageError(fmt::format("--bins: {} channels of {} bins pass the limit of {} counters. Use fewer bins.",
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

std::optional<double> Histogram::entropy(unsigned channel) const {
    const auto total = static_cast<double>(std::reduce(counts(channel).begin(), counts(channel).end()));
    if (total == 0) {
        return std::nullopt;
    }
    double bits = 0;
    for (const std::uint64_t count : counts(channel)) {
        if (count != 0) {
            const double share = static_cast<double>(count) / total;
            bits -= share * std::log2(share);
        }
    }
    return bits;
}

std::optional<double> Histogram::chiSquare(unsigned channel) const {
    const double expected =
        static_cast<double>(std::reduce(counts(channel).begin(), counts(channel).end())) / m_bins.size();
    if (expected == 0) {
        return std::nullopt;
    }
    return std::transform_reduce(counts(channel).begin(), counts(channel).end(), 0.0, std::plus(),
                                 [&](std::uint64_t count) {
                                     const double excess = static_cast<double>(count) - expected;
                                     return excess * excess;
                                 }) /
           expected;
}

} // namespace warptally
