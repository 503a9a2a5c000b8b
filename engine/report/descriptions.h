// Phrases that the window and the command line share.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// A file's name without its folder.
std::string shortName(const DatasetInfo& info);
/// That, with the page or entry that was counted where there are several.
std::string nameWithPart(const DatasetInfo& info);
/// "2 × 5 × 7", or "scalar"
std::string describeShape(const Axes& axes, const char* times = " × ");
/// What one sample of each channel is called: "pixel", "row", "sample" or "frame".
const char* pixelNoun(const DatasetInfo& info);
/// The name, with its part and the region that was counted.
std::string describeSubject(const Result& result);

/// Along data that is no picture: "0x1F40" where it `hasOffsets`, and otherwise the index.
std::string describePosition(const DatasetInfo& info, std::uint64_t x);
/// "x 10, y 20", "[0, 13, 0, 6]", "offset 0x1F40", "sample 8,000"
std::string describePlace(const DatasetInfo& info, const Place& place);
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
/// The same, for whoever asks often. `all` is the result's summaries, pooled.
std::string describeBins(const Result& result, const Summary& all, unsigned first, unsigned last);
/// "≈ 0" where large values cancel, and leave less than the rounding of their sum.
std::string describeMean(const Summary& summary, SampleType type, int digits);
/// As `describeValue`, but with as many digits as tell the minimum from the maximum.
std::string describeExtreme(Value value, SampleType type, const Summary& summary);

} // namespace warptally
