// The stored form of a benchmark.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

std::string benchJson(const BenchRun& run);

} // namespace warptally
