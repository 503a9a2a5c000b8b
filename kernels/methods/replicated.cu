// Replicated: as many whole copies of the histogram as a block can hold for free. After a CCCL feature request.
//
// Before: all threads of a block shared one copy, and those with the same bin waited for each other.
// Now:    thread t counts in copy t % copies, and there are as many copies as fit without costing occupancy.
// Beaten by: its 64-bit counters, which shared memory adds with a compare-and-swap loop; and by bins so many that not
//            even one copy fits, where it falls back to global atomics.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::replicated {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countReplicated(Samples in, Bins bins, Counts out, unsigned copies) {
    if (copies == 0) {
        for (const unsigned i : gridStride(in.size())) {
            atomicAdd(&out[bins.slotOf<F>(in.sample<typename F::Word>(i))], Count{1});
        }
        return;
    }
    // An odd distance between copies puts one bin of neighbouring copies into different banks.
    const unsigned distance = bins.cells | 1;
    const Span<Count> counters = sharedMemory<Count>();
    clear(counters, distance * copies);
    __syncthreads(); // Cleared before anyone counts.

    const Span<Count> mine = counters.as<Count>(threadIdx.x % copies * distance);
    forEachCell<F>(in, bins, [&](unsigned cell) { atomicAdd(&mine[cell], Count{1}); });
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        Count sum = 0;
        for (const unsigned copy : upTo(copies)) {
            sum += counters[copy * distance + cell];
        }
        addToResult(out, bins, cell, sum);
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const auto kernel = accumulator.pick([]<class F>(F) { return &countReplicated<F>; });
    const std::size_t copyBytes = (accumulator.bins().cells | 1) * sizeof(Count);
    const DeviceProperties& device = accumulator.device().properties();
    const LaunchPlan unburdened = accumulator.plan(kernel, {});
    const std::size_t forFree = sharedBytesFor(device, unburdened.occupancy.blocksPerSm);
    const auto fitting =
        static_cast<unsigned>(std::clamp<std::size_t>(forFree / copyBytes, 1, unburdened.block.threads));
    const unsigned copies = accumulator.setting("copies", copyBytes <= device.sharedPerBlock ? fitting : 0);
    return accumulator.launcher(kernel,
                                {.sharedBytes = copies * copyBytes,
                                 .samplesPerThread = accumulator.samplesPerVector(),
                                 .detail = copies == 0 ? "in global memory" : copiesText(copies)},
                                copies);
}

} // namespace

KernelMethod method() {
    return {{"replicated",
             "Whole copies with 64-bit counters, as many a block as fit.",
             {{"copies", "Copies of the histogram in a block; 0 counts in global memory", 0, maxBlockThreads},
              gridParameter(),
              blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::replicated
