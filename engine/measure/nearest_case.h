// Which recorded race says most about some data.
#pragma once

#include "engine/measure/bench_run.h"
#include "engine/run/request.h"

namespace warptally {

/// What the speed of counting depends on.
struct Workload {
    SampleType type = SampleType::U8;
    unsigned channels = 1;
    unsigned bins = 256;
    std::uint64_t bytes = 0;
    Distribution distribution = Distribution::Uniform; ///< The synthetic one that is about as skewed.
};

Workload workloadOf(const Result& result);
Workload workloadOf(const Synthetic& data, unsigned bins);

/// With only its rows of the card for these methods. Nothing where no run has any.
std::optional<Match> nearestCase(std::span<const BenchRun> runs, const Workload& workload,
                                 const std::vector<MethodConfig>& configs);
/// "u16, 100 bins, 3 MiB": what the workload has, where the case has something else. It may be empty.
std::string differencesOf(const Workload& workload, const CaseResult& recorded);

} // namespace warptally
