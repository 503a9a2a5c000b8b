// Counted loops. They compile to plain `for` loops, and they tell the emulator where diverged lanes rejoin: at the end
// of each turn, and after the loop.
#pragma once

#include "kernels/device/dialect.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

#ifdef __CUDACC__
struct LoopScope {
    __device__ void nextTurn() const {}
};

/// The lanes that make one together go on together when its scope ends. Left to themselves they may stay apart after a
/// loop with atomics in it, which halves the speed of `packed` on an H100.
struct Rejoin {
    unsigned lanes;

    __device__ Rejoin() : lanes(__activemask()) {}
    __device__ ~Rejoin() { __syncwarp(lanes); }
};
#else
using emulator::LoopScope;
using Rejoin = emulator::LoopScope;
#endif

class Range {
public:
    struct Iterator {
        const LoopScope& scope;
        unsigned value;
        unsigned step;

        __device__ unsigned operator*() const { return value; }
        __device__ bool operator!=(unsigned end) const { return value < end; }
        __device__ void operator++() {
            value += step;
            scope.nextTurn();
        }
    };

    __device__ Range(unsigned first, unsigned end, unsigned step) : m_first(first), m_end(end), m_step(step) {}
    __device__ Iterator begin() const { return {m_scope, m_first, m_step}; }
    __device__ unsigned end() const { return m_end; }

private:
    LoopScope m_scope;
    unsigned m_first;
    unsigned m_end;
    unsigned m_step;
};

__device__ __forceinline__ unsigned threadInGrid() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ unsigned threadsInGrid() {
    return gridDim.x * blockDim.x;
}

/// 0 to `count` - 1, in this thread.
__device__ __forceinline__ Range upTo(unsigned count) {
    return {0, count, 1};
}

/// This thread's share of `count` items that its block divides. Neighbouring threads get neighbouring items.
__device__ __forceinline__ Range blockStride(unsigned count) {
    return {threadIdx.x, count, blockDim.x};
}

/// The same, for items that the whole grid divides.
__device__ __forceinline__ Range gridStride(unsigned count) {
    return {threadInGrid(), count, threadsInGrid()};
}

} // namespace warptally::kernels::WARPTALLY_BUILD
