// What is worth saying about some data, in plain words.
#pragma once

#include "engine/inspect/profile.h"
#include "engine/inspect/value_selection.h"

namespace warptally {

/// Standard deviations from the mean. A Gaussian does not get there in 10²² samples.
inline constexpr int outlierDeviations = 10;

enum class Severity { Good, Note, Warning };
inline constexpr std::array severityNames{"good", "note", "warning"};

struct Finding {
    std::string kind; ///< For programs, such as "pile_top".
    Severity severity = Severity::Note;
    std::string title;
    std::string detail;
    std::uint64_t samples = 0;             ///< That it is about, where they are known.
    ValueSelection selection = {};         ///< It has no keys where there is nothing to point at.
    std::vector<std::uint64_t> pages = {}; ///< That have such samples, where several were counted.
    std::optional<Remedy> remedy = {};     ///< Values to leave out, or a range.
};

/// What was counted. `values` may be null.
struct CountedData {
    const DatasetInfo& info;
    const Histogram& histogram;
    const std::vector<Summary>& summaries;
    const ValueTable* values;
    std::optional<unsigned> channel = {}; ///< The one to judge, by its own range.
};

/// Warnings come first. Without `profiles`, there are fewer.
std::vector<Finding> findingsOf(const CountedData& counts, const std::vector<Profile>& profiles);

} // namespace warptally
