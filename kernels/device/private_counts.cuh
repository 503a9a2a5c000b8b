// The two ends of a private histogram's life. A 32-bit private counter cannot overflow, because a launch has fewer
// than 2^31 samples.
#pragma once

#include "kernels/device/bins.cuh"
#include "kernels/device/block_scan.cuh"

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

/// The same for neighbouring cells, one in each lane. Where several values share a slot, their lanes make one atomic,
/// so that coarse bins cost no more than fine ones. All lanes must call it.
__device__ __forceinline__ void addNeighboursToResult(const Counts& out, const Bins& bins, unsigned cell,
                                                      unsigned count) {
    const unsigned slot = cell < bins.cells ? bins.slotOfCell(cell) : ~0U;
    if (bins.lookup.kind == LookupKind::ByValue && bins.hints.size != 0) {
        const unsigned ends =
            __ballot_sync(allLanes, __shfl_down_sync(allLanes, slot, 1) != slot) | 1U << (warpLanes - 1);
        const unsigned earlierEnds = ends & ((1U << laneIndex()) - 1);
        const unsigned sum = sumUpToLane(count);
        const unsigned before = __shfl_sync(allLanes, sum, warpLanes - 1 - __clz(earlierEnds | 1));
        count = (ends >> laneIndex() & 1) == 0 ? 0 : sum - (earlierEnds == 0 ? 0 : before);
    }
    if (count != 0) {
        atomicAdd(&out[slot], Count{count});
    }
}

} // namespace warptally::kernels::WARPTALLY_BUILD
