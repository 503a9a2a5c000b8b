// What lies on each side of a threshold.
#pragma once

#include "engine/inspect/cut_search.h"
#include "engine/inspect/findings.h"

namespace warptally {

inline constexpr std::array quantizedBits{8, 4};

struct Threshold {
    struct Side {
        std::uint64_t samples = 0;       ///< With its infinities. NaN is on neither side.
        std::optional<double> mean = {}; ///< Of its finite ones.
    };

    Value value = 0;
    Side atOrBelow = {};
    Side above = {};
    // Of a symmetric one, whose sides hold magnitudes, as root mean squares: the finite samples, and for each of
    // `quantizedBits` their error when they are clipped and rounded to the nearest of 2^bits - 1 even levels.
    double rms = 0;
    std::optional<std::array<double, quantizedBits.size()>> errors = {};
};

/// For each of `channels`. Nothing where a rule has no finite sample to go by. `dataset` is read only where the counts
/// have no value table. Throws FileError or Cancelled.
std::vector<std::optional<Threshold>> findThresholds(const CountedData& counts, Dataset* dataset,
                                                     const std::vector<unsigned>& channels, const ThresholdRule& rule,
                                                     const std::stop_token& stop);

} // namespace warptally
