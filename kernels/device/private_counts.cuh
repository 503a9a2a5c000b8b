// The two ends of a private histogram's life. A 32-bit private counter cannot overflow, because a launch has fewer
// than 2^31 samples.
#pragma once

#include "kernels/device/bins.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// The whole block clears `count` counters. A barrier must follow.
template <class Counter>
__device__ __forceinline__ void clear(const Span<Counter>& counters, unsigned count) {
    for (const unsigned i : blockStride(count)) {
        counters[i] = Counter{};
    }
}

/// An empty cell costs no global atomic.
__device__ __forceinline__ void addToResult(const Counts& out, const Bins& bins, unsigned cell, Count count) {
    if (count != 0) {
        atomicAdd(&out[bins.slotOfCell(cell)], count);
    }
}

} // namespace warptally::kernels::WARPTALLY_BUILD
