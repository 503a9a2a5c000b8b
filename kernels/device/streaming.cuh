// Reading at the speed of memory.
#pragma once

#include "kernels/device/bins.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// Memory answers late, so each thread asks for several vectors before it uses the first.
inline constexpr unsigned loadsInFlight = 4;

/// Calls `visit` with this thread's share of the vectors. A warp reads 512 adjacent bytes with each load.
template <class Word, class Visit>
__device__ __forceinline__ void forEachVector(const Samples& in, Visit visit) {
    const unsigned total = in.vectors();
    const unsigned threads = threadsInGrid();
    for (const unsigned first : Range(threadInGrid(), total, threads * loadsInFlight)) {
        Vector<Word> vectors[loadsInFlight] = {};
#pragma unroll
        for (const unsigned load : upTo(loadsInFlight)) {
            if (first + load * threads < total) {
                vectors[load] = in.vector<Word>(first + load * threads);
            }
        }
#pragma unroll
        for (const unsigned load : upTo(loadsInFlight)) {
            if (first + load * threads < total) {
                visit(vectors[load]);
            }
        }
    }
}

/// Calls `visit` with the cell of each sample in this thread's share of the input.
template <class F, class Visit>
__device__ __forceinline__ void forEachCell(const Samples& in, const Bins& bins, Visit visit) {
    using Word = typename F::Word;
    forEachVector<Word>(in, [&](const Vector<Word>& vector) { bins.forEachCell<F>(vector, visit); });
    for (const unsigned i : gridStride(in.leftovers())) {
        visit(bins.cellOf<F>(in.leftover<Word>(i)));
    }
}

} // namespace warptally::kernels::WARPTALLY_BUILD
