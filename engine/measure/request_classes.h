// Requests drawn at random from each class that has a speed target, so that no cell is fast only for being measured.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

/// For each class, some cells that are known to be hard, and then `drawn` more.
std::vector<BenchCase> classCases(std::uint64_t seed, unsigned drawn = 12);

/// For each class in the run, in order, the case whose first row has the least share of the ceiling.
std::vector<const CaseResult*> worstOfEachClass(const BenchRun& run);

} // namespace warptally
