// The benchmarks that have a name.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

std::vector<std::string> presetNames();

/// Without a card, sizes shrink to what a CPU counts in reasonable time. Throws UsageError.
std::vector<BenchCase> presetCases(const std::string& name, bool hasCard, std::uint64_t seed = 1);

/// Every method, as it chooses its own parameters.
std::vector<MethodConfig> allMethodConfigs();

/// Synthetic data of this many bytes, in one bin for each symbol of its alphabet.
BenchCase syntheticCase(Distribution distribution, SampleType type, std::uint64_t bytes, std::uint64_t alphabet,
                        std::vector<MethodConfig> configs);

/// Synthetic data that uses all of this many bins, where its type has enough values.
BenchCase caseInBins(Distribution distribution, SampleType type, std::uint64_t bytes, unsigned bins,
                     std::vector<MethodConfig> configs);

} // namespace warptally
