// What is worked out only for whoever asks.
#pragma once

#include "engine/inspect/threshold.h"
#include "engine/inspect/top_values.h"

#include <map>

namespace warptally {

struct Questions {
    std::vector<unsigned> channels;
    std::optional<std::size_t> top = {}; ///< So many of the commonest values.
    std::optional<ThresholdRule> threshold = {};

    bool operator==(const Questions&) const = default;
};

/// By channel.
struct Answers {
    std::map<unsigned, TopValues> top;
    std::map<unsigned, std::optional<Threshold>> thresholds;
};

/// `dataset` is what was counted, in any order. It may be null where the counts have a value table. Throws UsageError,
/// FileError or Cancelled.
Answers answersTo(const Questions& questions, const CountedData& counts, Dataset* dataset, const std::stop_token& stop);

} // namespace warptally
