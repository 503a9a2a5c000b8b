// Finds the figures of a race among runs that have been made already.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

struct Match {
    const BenchRun* run;
    HeatResult heat; ///< With one row for each entrant, in their order.
};

/// The largest heat on the same kind of synthetic data, in as many bins, in which all the entrants ran.
std::optional<Match> findMatch(std::span<const BenchRun> runs, const Heat& heat);

} // namespace warptally
