// Global: one global atomic a sample.
//
// Before: threads that read, added and wrote the same counter overwrote each other's counts.
// Now:    the memory system does each addition whole. Any number of bins will do.
// Beaten by: few bins, or one common value. Atomics on one address wait for each other, across the whole card.
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::global {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countGlobal(Samples in, Bins bins, Counts out) {
    for (const unsigned i : gridStride(in.size())) {
        const unsigned slot = bins.slotOf<F>(in.sample<typename F::Word>(i));
        atomicAdd(&out[slot], Count{1});
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    return accumulator.launcher(accumulator.pick([]<class F>(F) { return &countGlobal<F>; }), {.threads = 256});
}

} // namespace

KernelMethod method() {
    return {{"global", "One global atomic a sample.", {gridParameter(), blockParameter()}}, startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::global
