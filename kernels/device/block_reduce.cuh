// A block-wide reduction of any plain value: a sum, a key with the position that it carries along, or several such
// pairs at once, each with its own comparison.
#pragma once

#include "kernels/device/loops.cuh"

#include <cstring>
#include <type_traits>

namespace warptally::kernels::WARPTALLY_BUILD {

/// The value that the lane `distance` places up holds, moved 64 bits at a time where it divides into those.
template <class T>
__device__ __forceinline__ T shuffleDown(unsigned lanes, T value, unsigned distance) {
    static_assert(sizeof(T) % 4 == 0);
    using Piece = std::conditional_t<sizeof(T) % 8 == 0, unsigned long long, unsigned>;
    Piece words[sizeof(T) / (sizeof(T) % 8 == 0 ? 8 : 4)];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (Piece& word : words) {
        word = __shfl_down_sync(lanes, word, distance);
    }
    memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
}

/// The lowest `count` lanes of a warp call this together. Lane 0 gets the result.
template <class T, class Merge>
__device__ __forceinline__ T warpReduce(T value, unsigned count, Merge merge) {
    const unsigned lanes = allLanes >> (warpLanes - count);
    for (unsigned distance = warpLanes / 2; distance != 0; distance /= 2) {
        const T other = shuffleDown(lanes, value, distance);
        if (laneIndex() + distance < count) {
            value = merge(value, other);
        }
    }
    return value;
}

/// Every thread of a block of any size calls this. Thread 0 gets the result. `scratch` has one element a warp.
template <class T, class Merge>
__device__ __forceinline__ T blockReduce(T value, const Span<T>& scratch, Merge merge) {
    value = warpReduce(value, lesser(blockDim.x - warpIndex() * warpLanes, warpLanes), merge);
    if (laneIndex() == 0) {
        scratch[warpIndex()] = value;
    }
    __syncthreads(); // Every warp's result is stored before the first warp reads them.
    const auto warps = static_cast<unsigned>(divideUp(blockDim.x, warpLanes));
    if (threadIdx.x < warps) {
        const T own = scratch[threadIdx.x];
        value = warpReduce(own, warps, merge);
    }
    return value;
}

} // namespace warptally::kernels::WARPTALLY_BUILD
