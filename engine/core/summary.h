#pragma once

#include "engine/core/sample_view.h"
#include "kernels/runtime/statistics.h"

#include <vector>

namespace warptally {

struct Extreme {
    Value value = 0;
    std::uint64_t index = 0; ///< Of the first such sample in its channel.
};

/// The statistics of one channel's finite samples, in range or not.
struct Summary {
    std::optional<Extreme> min;
    std::optional<Extreme> max;
    std::optional<Value> minPositive;
    std::uint64_t finite = 0;
    Value mean = 0;
    Value squaredDeviations = 0;
    Value meanRemainder = 0; ///< What `mean` lacks by rounding. It tells apart the means of large 64-bit integers.

    /// Takes in the samples that follow these. `offset` is added to their indexes.
    void append(const Summary& later, std::uint64_t offset = 0);
    /// Divides by n.
    double standardDeviation() const;
    /// The farthest value from the mean, in standard deviations.
    std::optional<double> peak() const;
};

Summary pooled(const std::vector<Summary>& channels);

/// The two passes over a chunk that make its summaries, on the CPU or on a device.
class Summarizer {
public:
    virtual ~Summarizer() = default;
    /// One for each channel of a run; on a device, also of several rows. Samples that are left out are passed
    /// over. Without `moments`, only the extremes are filled in.
    virtual std::vector<Summary> summarize(const SampleView& run, bool moments) = 0;
};

// What both kinds of Summarizer make of their passes.
inline kernels::Skipped skippedIn(const SampleView& run) {
    return {run.leftOut.rank.value_or(0), run.leftOut.skippable().has_value()};
}
Summary summaryOf(SampleType type, const kernels::Extremes& extremes);
kernels::Pivot pivotFor(SampleType type, const kernels::Extremes& extremes);
void setMoments(Summary& summary, SampleType type, const kernels::Pivot& pivot, const kernels::Deviations& deviations);

} // namespace warptally
