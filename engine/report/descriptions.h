// Phrases that the window and the command line share.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// "600 × 400 · RGB · 8-bit", or "4 MiB · u8"
std::string describeData(const DatasetInfo& info);
/// "lanes on the GPU: read 2 ms, upload 31 µs, kernel 7 µs". An emulated count shows no time.
std::string describeExecution(const Execution& execution);
/// "132 SMs × 2 = 264 blocks"
std::string describeGrid(const LaunchPlan& launch);
/// "100%, limited by threads"
std::string describeOccupancy(const LaunchPlan& launch);
/// Shared memory, in the unit that NVIDIA uses: "32 KB"
std::string describeShared(std::size_t bytes);

/// The whole numbers that bins `first` to `last` hold ("192", "16 to 31"), or for floats their edges.
std::string describeBins(const Result& result, unsigned first, unsigned last);
/// With no more digits than the type has.
std::string describeValue(Value value, SampleType type);
/// The same, but with as many digits as tell the minimum from the maximum.
std::string describeExtreme(Value value, SampleType type, const Summary& summary);

} // namespace warptally
