// Lanes: a copy of the histogram for each lane, interleaved so that each lane keeps to its own bank.
//
// Before: shared memory has 32 banks, and 32 lanes with random bins put three or four into the busiest one, which
//         serves them in turn.
// Now:    counter `cell * 32 + lane` is in bank `lane` whatever the cell, so every atomic takes one pass, on any data.
// Beaten by: many bins. Copies are halved until they fit, and with one copy this is `shared` again.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_tally.cuh"

#include <bit>

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

/// `copies` is a power of two.
template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countLanes(Samples in, Bins bins, Counts out, unsigned copies) {
    const Span<unsigned> counters = sharedMemory<unsigned>();
    clear(counters, bins.cells * copies);
    __syncthreads(); // Cleared before anyone counts.

    const Span<unsigned> mine = counters.as<unsigned>(threadIdx.x & (copies - 1));
    forEachCell<F>(in, bins, [&](unsigned cell) { atomicAdd(&mine[cell * copies], 1U); });
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        unsigned sum = 0;
        for (const unsigned copy : upTo(copies)) {
            // Each thread starts at another copy, or all would read one bank.
            sum += counters[cell * copies + ((cell + copy) & (copies - 1))];
        }
        addToResult(out, bins, cell, sum);
    }
}

KernelTally::Launcher prepare(KernelTally& tally) {
    const std::size_t copyBytes = tally.bins().cells * sizeof(unsigned);
    // An SM splits one memory between shared counters and its L1 cache, where loads in flight need room too.
    const DeviceProperties& device = tally.device().properties();
    const std::size_t room = lesser(device.sharedPerBlock, device.sharedPerSm * 2 / 3);
    const auto fitting = static_cast<unsigned>(std::clamp<std::size_t>(room / copyBytes, 1, warpLanes));
    const unsigned copies = tally.setting("copies", std::bit_floor(fitting));
    if (!std::has_single_bit(copies)) {
        throw UsageError("--set copies: lanes takes 1, 2, 4, 8, 16 or 32 copies.");
    }
    return tally.launcher(
        tally.pick<true>([]<class F>(F) { return &countLanes<F>; }),
        {.sharedBytes = copies * copyBytes, .samplesPerThread = tally.samplesPerVector(), .detail = copiesText(copies)},
        copies);
}

} // namespace

KernelMethod lanesMethod() {
    return {{"lanes",
             "Interleaved copies in shared memory, so that each lane keeps to its own bank.",
             {{"copies", "Copies of the histogram in a block: a power of two", 1, warpLanes},
              gridParameter(),
              blockParameter()}},
            startWith<prepare, true>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD
