// Shared: one private histogram a block, fed as fast as memory delivers.
//
// Before: a block counted in its own shared memory, but each thread waited for one sample at a time.
// Now:    a thread loads 16 bytes at once, and asks for more before it counts them.
// Beaten by: lanes of one warp that hit different bins in the same bank.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::shared {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countShared(Samples in, Bins bins, Counts out) {
    const Span<unsigned> mine = sharedMemory<unsigned>();
    clear(mine, bins.cells);
    __syncthreads(); // Cleared before anyone counts.

    forEachCell<F>(in, bins, [&](unsigned cell) { atomicAdd(&mine[cell], 1U); });
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        addToResult(out, bins, cell, mine[cell]);
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    return accumulator.launcher(accumulator.pick([]<class F>(F) { return &countShared<F>; }),
                                {.sharedBytes = accumulator.bins().cells * sizeof(unsigned),
                                 .samplesPerThread = accumulator.samplesPerVector()});
}

} // namespace

KernelMethod method() {
    return {{"shared", "One shared-memory histogram a block, merged once.", {gridParameter(), blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::shared
