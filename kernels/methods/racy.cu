// Racy: the serial loop, run in parallel as it stands. Its counts are wrong, on purpose.
//
// Before: one CPU thread did `bins[v]++` for each sample in turn.
// Now:    thousands of threads do. But `++` is a load and then a store, so of the threads that load the same count,
//         all store the same count plus one, and all updates but one are lost.
// Beaten by: any two samples that share a bin.
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::racy {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countRacy(Samples in, Bins bins, Counts out) {
    for (const unsigned i : gridStride(in.size())) {
        const unsigned slot = bins.slotOf<F>(in.sample<typename F::Word>(i));
        out[slot] += 1;
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    return accumulator.launcher(accumulator.pick([]<class F>(F) { return &countRacy<F>; }), {.threads = 256});
}

} // namespace

KernelMethod method() {
    return {{"racy",
             "No atomics, so it loses counts. For lessons and comparisons only.",
             {gridParameter(), blockParameter()},
             false},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::racy
