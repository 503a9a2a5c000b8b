// Shared: one private histogram a block.
//
// Before: every sample paid for a global atomic, and all SMs queued on the same few addresses.
// Now:    a block counts in its own shared memory and adds to the result once.
// Beaten by: lanes of one warp that hit different bins in the same bank.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_tally.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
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

KernelTally::Launcher prepare(KernelTally& tally) {
    return tally.launcher(
        tally.pick([]<class F>(F) { return &countShared<F>; }),
        {.sharedBytes = tally.bins().cells * sizeof(unsigned), .samplesPerThread = tally.samplesPerVector()});
}

} // namespace

KernelMethod sharedMethod() {
    return {{"shared", "One shared-memory histogram a block, merged once.", {gridParameter(), blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD
