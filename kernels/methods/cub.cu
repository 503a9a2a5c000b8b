// CUB: cub::DeviceHistogram, the peer that every figure stands beside.
//
// It is called as its best user would: levels of a type wider than the sample, 32-bit counters in pieces that cannot
// overflow them, and scratch memory allocated once. Widening its counters to 64 bits is left until they are read, so a
// timing holds CUB's own work and nothing else.
// Beaten by: more than 256 bins, where it counts in global memory.
#include "kernels/runtime/kernel_accumulator.cuh"

#ifdef __CUDACC__
#include "kernels/methods/cub_accumulator.cuh"
#endif

namespace warptally::kernels::WARPTALLY_BUILD::methods::cub {
namespace {

std::unique_ptr<Accumulator> start([[maybe_unused]] Device& device, [[maybe_unused]] const CountSpec& spec) {
#ifdef __CUDACC__
    return std::make_unique<CubAccumulator>(static_cast<Card&>(device), spec);
#else
    throw Declined("CUB runs only on an NVIDIA card, not in the emulator");
#endif
}

} // namespace

KernelMethod method() {
    return {{"cub", "NVIDIA's cub::DeviceHistogram, the peer.", {{"counters", "Bits in a counter", 32, 64, 32}}},
            start};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::cub
