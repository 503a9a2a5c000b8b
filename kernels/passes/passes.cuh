// The kernels that do not count. KernelSet describes them.
#pragma once

#include "kernels/device/dialect.cuh"
#include "kernels/runtime/kernel_set.h"

namespace warptally::kernels::WARPTALLY_BUILD {

std::vector<Extremes> findExtremes(Device& device, const SampleRows& samples, const Encoding& encoding, Skipped skipped,
                                   Buffer& scratch);
std::vector<Deviations> sumDeviations(Device& device, const SampleRows& samples, const Encoding& encoding,
                                      Skipped skipped, const std::vector<Pivot>& pivots, Buffer& scratch);
void generate(Device& device, const Recipe& recipe, std::uint64_t first, std::uint64_t count, std::byte* target);
std::unique_ptr<Accumulator> startReading(Device& device, const CountSpec& spec);
void flushCache(Device& device, std::byte* buffer, std::size_t bytes);

Located findTallest(Device& device, const std::byte* counts, unsigned bins);
std::vector<unsigned> countMatches(Device& device, const SampleRows& samples, const Encoding& encoding,
                                   const std::vector<WantedKeys>& wanted, unsigned tilePixels);

} // namespace warptally::kernels::WARPTALLY_BUILD
