// The adapter between the engine and the kernels.
#pragma once

#include "engine/core/method.h"
#include "engine/core/summary.h"
#include "kernels/runtime/kernel_set.h"

namespace warptally {

/// One for each kernel in the list. The device that they are given decides between card and emulator.
std::vector<std::unique_ptr<Method>> gpuMethods();

/// Asks the methods whether they can serve the count and at what cost.
std::pair<const kernels::KernelMethod*, kernels::Estimate> quickestMethod(const kernels::CountSpec& asked,
                                                                          const Device& device);
std::unique_ptr<Accumulator> startQuickest(const CountSpec& spec, Device& device);

/// Takes runs in the device's memory, always of the same number of channels.
std::unique_ptr<Summarizer> gpuSummarizer(Device& device);

/// Throws Declined past the emulator's limit.
void requireEmulable(std::uint64_t samples);

/// For an accumulator that a GPU method made, or `auto` with a device.
kernels::Accumulator& kernelAccumulatorOf(Accumulator& accumulator);

kernels::CountSpec kernelSpecOf(const CountSpec& spec);
kernels::SampleRows rowsOf(const SampleView& onDevice);

} // namespace warptally
