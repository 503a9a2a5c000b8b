// Where to cut a channel in two, and what lies on each side.
#pragma once

#include "engine/inspect/findings.h"

namespace warptally {

struct ThresholdRule {
    enum Kind { Given, Otsu, Triangle };

    Kind kind = Given;
    Value value = 0; ///< That is given.

    bool operator==(const ThresholdRule&) const = default;
};

/// "otsu", "triangle" or a number. Throws UsageError.
ThresholdRule thresholdRuleSpelt(const std::string& text);
std::string spell(const ThresholdRule& rule);

struct Threshold {
    struct Side {
        std::uint64_t samples = 0;       ///< With its infinities. NaN is on neither side.
        std::optional<double> mean = {}; ///< Of its finite ones.
    };

    Value value = 0;
    Side atOrBelow = {};
    Side above = {};
};

/// For each of `channels`. Nothing where a rule has no finite sample to go by. `dataset` is read only where the counts
/// have no value table. Throws FileError or Cancelled.
std::vector<std::optional<Threshold>> findThresholds(const CountedData& counts, Dataset* dataset,
                                                     const std::vector<unsigned>& channels, const ThresholdRule& rule,
                                                     const std::stop_token& stop);

} // namespace warptally
