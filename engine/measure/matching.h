// Finds the figures of a race among runs that have been made already.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

struct Match {
    const BenchRun* run;
    CaseResult benchCase; ///< With one row for each method, in their order.
};

/// The largest case on the same kind of synthetic data, in as many bins, in which all the methods ran.
std::optional<Match> findMatch(std::span<const BenchRun> runs, const BenchCase& benchCase);

} // namespace warptally
