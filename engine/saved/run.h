// The stored form of a benchmark.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

std::string benchJson(const BenchRun& run);

/// Throws FileError, which names `path`.
BenchRun parseBenchJson(std::string_view text, const std::string& path);

} // namespace warptally
