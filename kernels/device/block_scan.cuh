// Running totals across a block.
#pragma once

#include "kernels/device/loops.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// The sum of `value` over this lane and the lanes before it. All lanes must call it.
__device__ __forceinline__ unsigned sumUpToLane(unsigned value) {
#pragma unroll
    for (const unsigned round : upTo(5)) {
        const unsigned earlier = __shfl_up_sync(allLanes, value, 1U << round);
        value += laneIndex() >= 1U << round ? earlier : 0;
    }
    return value;
}

/// The sum of `value` over the threads before this one. All threads must call it, and a barrier must come before
/// `warpSums`, which has a word for each warp, is used again.
__device__ __forceinline__ unsigned sumBeforeThread(unsigned value, const Span<unsigned>& warpSums) {
    const unsigned inWarp = sumUpToLane(value);
    if (laneIndex() == warpLanes - 1) {
        warpSums[warpIndex()] = inWarp;
    }
    __syncthreads(); // Every warp's sum is written before any is read.
    unsigned ofWarp = 0;
    if (laneIndex() < warpIndex()) {
        ofWarp = warpSums[laneIndex()];
    }
    return __shfl_sync(allLanes, sumUpToLane(ofWarp), warpLanes - 1) + inWarp - value;
}

} // namespace warptally::kernels::WARPTALLY_BUILD
