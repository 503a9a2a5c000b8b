// Scalar: `shared` as the textbooks have it, reading one sample at a time.
//
// Before: every sample paid for a global atomic, and all SMs queued on the same few addresses.
// Now:    a block counts in its own shared memory and adds to the result once. Each thread takes `run` samples in a
//         row; with a run of 1 the lanes of a warp read side by side, so that one sector of memory serves them all.
// Beaten by: its own loads. Each brings a warp 32 samples, where `shared` gets 512 bytes.
#include "kernels/device/private_counts.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::scalar {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countScalar(Samples in, Bins bins, Counts out, unsigned run) {
    const Span<unsigned> mine = sharedMemory<unsigned>();
    clear(mine, bins.cells);
    __syncthreads(); // Cleared before anyone counts.

    for (const unsigned section : gridStride((in.size() + run - 1) / run)) {
#pragma unroll 1
        for (const unsigned i : Range(section * run, lesser((section + 1) * run, in.size()), 1)) {
            const unsigned cell = bins.cellOf<F>(in.sample<typename F::Word>(i));
            atomicAdd(&mine[cell], 1U);
        }
    }
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        addToResult(out, bins, cell, mine[cell]);
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const unsigned run = accumulator.setting("run", 1);
    return accumulator.launcher(accumulator.pick([]<class F>(F) { return &countScalar<F>; }),
                                {.sharedBytes = accumulator.bins().cells * sizeof(unsigned), .samplesPerThread = run},
                                run);
}

} // namespace

KernelMethod method() {
    return {{"scalar",
             "One shared-memory histogram a block, fed one sample at a time.",
             {{"run", "Samples in a row that one thread takes", 1, 4096}, gridParameter(), blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::scalar
