// Lanes: a copy of the histogram for each lane, interleaved so that each lane keeps to its own bank.
//
// Before: shared memory has 32 banks, and 32 lanes with random bins put three or four into the busiest one, which
//         serves them in turn.
// Now:    counter `cell * 32 + lane` is in bank `lane` whatever the cell, so every atomic takes one pass, on any data.
// Beaten by: many bins. Copies are halved until they fit, and with one copy this is `shared` again.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

#include <bit>

namespace warptally::kernels::WARPTALLY_BUILD::methods::lanes {
namespace {

/// `copies` is a power of two.
template <class F, unsigned Batch = 2>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countLanes(Samples in, Bins bins, Counts out, unsigned copies, LateReset reset) {
    reset.zero(out);
    VectorStream<typename F::Word, Batch> stream(in); // The first loads travel while the counters are cleared.
    const Span<unsigned> counters = sharedMemory<unsigned>();
    clear(counters.as<uint4>(), (bins.cells * copies + 3) / 4);
    __syncthreads(); // Cleared before anyone counts.
    reset.announce();

    const Span<unsigned> mine = counters.as<unsigned>(threadIdx.x & (copies - 1));
    stream.template forEachCell<F>(bins, [&](unsigned cell) { atomicAdd(&mine[cell * copies], 1U); });
    reset.await();
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        unsigned sum = 0;
#pragma unroll 16
        for (const unsigned copy : upTo(copies)) {
            // Each thread starts at another copy, or all would read one bank.
            sum += counters[cell * copies + ((cell + copy) & (copies - 1))];
        }
        addToResult(out, bins, cell, sum);
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const std::size_t copyBytes = accumulator.bins().cells * sizeof(unsigned);
    // An SM splits one memory between shared counters and its L1 cache, where loads in flight need room too.
    const DeviceProperties& device = accumulator.device().properties();
    const std::size_t room = lesser(device.sharedPerBlock, device.sharedPerSm * 2 / 3);
    const auto fitting = static_cast<unsigned>(std::clamp<std::size_t>(room / copyBytes, 1, warpLanes));
    const unsigned copies = accumulator.setting("copies", std::bit_floor(fitting));
    using enum LookupKind;
    auto kernel = accumulator.pick<SampleTraits<std::uint8_t, ByValue, 3>, SampleTraits<std::uint8_t, ByValue, 4>,
                                   SampleTraits<std::uint32_t, Linear, 1>, SampleTraits<std::uint32_t, GuessF32, 1>,
                                   SampleTraits<std::uint32_t, GuessF32>>([]<class F>(F) { return &countLanes<F>; });
    using Bytes = SampleTraits<std::uint8_t, ByValue, 1>;
    if (accumulator.fits<Bytes>() && accumulator.samplesAtOnce() > 64 << 20) {
        kernel = &countLanes<Bytes, 3>; // On an H100 this reads 1% faster, but starts later.
    }
    const LaunchPlan plan = accumulator.plan(kernel, {.sharedBytes = roundUp(copies * copyBytes, vectorBytes),
                                                      .samplesPerThread = 2 * accumulator.samplesPerVector(),
                                                      .detail = copiesText(copies)});
    accumulator.resetInKernel(LateReset::mostSlots);
    return [=, &accumulator](const Samples& in) {
        launch(accumulator.device(), kernel, plan, in, accumulator.bins(), accumulator.counts(), copies,
               accumulator.takeReset());
    };
}

LookupPlan lookup(const CountSpec& spec, const DeviceProperties& /*device*/) {
    return planLookup(spec.thresholds, true);
}

} // namespace

KernelMethod method() {
    return {{"lanes",
             "Interleaved copies in shared memory, so that each lane keeps to its own bank.",
             {{"copies", "Copies of the histogram in a block: a power of two", 1, warpLanes, 1, true},
              gridParameter(),
              blockParameter()}},
            startWith<prepare, lookup>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::lanes
