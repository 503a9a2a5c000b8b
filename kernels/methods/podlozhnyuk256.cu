// Podlozhnyuk 256: one shared histogram a warp. After the CUDA SDK's histogram256 sample.
//
// Before: warps of one block contended for one histogram, and the first CUDA cards had no shared atomics at all.
// Now:    only the lanes of one warp share counters. They use an atomic, or the original tagged write: each signs its
//         count with its lane number, and tries again until its own write is the one that survived.
// Beaten by: with tags, equal samples, which take up to 32 tries; with atomics, a grid too small for today's cards.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"
#include "kernels/runtime/partial_merge.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::podlozhnyuk256 {
namespace {

constexpr unsigned countBits = 27;
constexpr unsigned countMask = (1U << countBits) - 1;

/// The whole warp calls this. Since Volta lanes need not run in step, so each phase ends in a __syncwarp.
__device__ __forceinline__ void addTagged(const Span<unsigned>& counters, unsigned cell, bool pending) {
    do {
        unsigned signedCount = 0;
        if (pending) {
            signedCount = laneIndex() << countBits | ((counters[cell] + 1) & countMask);
        }
        __syncwarp(); // All have read the old count before any writes.
        if (pending) {
            counters[cell] = signedCount;
        }
        __syncwarp(); // All have written before any looks for the survivor.
        pending = pending && counters[cell] != signedCount;
    } while (__any_sync(allLanes, pending));
}

template <class F>
__device__ __forceinline__ void countTagged(const Samples& in, const Bins& bins, const Span<unsigned>& mine) {
    using Word = typename F::Word;
    // Whole warps take each turn. A lane that is past the end has nothing to add, but still votes.
    for (const unsigned i : gridStride(static_cast<unsigned>(roundUp(in.vectors(), warpLanes)))) {
        const bool inside = i < in.vectors();
        bins.forEachCell<F>(inside ? in.vector<Word>(i) : Vector<Word>{},
                            [&](unsigned cell) { addTagged(mine, cell, inside); });
    }
    for (const unsigned i : gridStride(static_cast<unsigned>(roundUp(in.leftovers(), warpLanes)))) {
        const bool inside = i < in.leftovers();
        addTagged(mine, inside ? bins.cellOf<F>(in.leftover<Word>(i)) : 0, inside);
    }
}

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countPerWarp(Samples in, Bins bins, Span<unsigned> partials, bool tagged) {
    const unsigned warps = blockDim.x / warpLanes;
    const Span<unsigned> counters = sharedMemory<unsigned>();
    clear(counters, warps * bins.cells);
    __syncthreads(); // Cleared before anyone counts.

    const Span<unsigned> mine = counters.as<unsigned>(warpIndex() * bins.cells);
    if (tagged) {
        countTagged<F>(in, bins, mine);
    } else {
        forEachCell<F>(in, bins, [&](unsigned cell) { atomicAdd(&mine[cell], 1U); });
    }
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        unsigned sum = 0;
        for (const unsigned warp : upTo(warps)) {
            sum += counters[warp * bins.cells + cell] & (tagged ? countMask : ~0U);
        }
        partials[blockIdx.x * bins.cells + cell] = sum;
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    accumulator.requireAtMost(256, "bins", accumulator.bins().lookup.bins);
    const bool tagged = accumulator.setting("tagged", 0) == 1;
    const unsigned warps = accumulator.setting("block", 192) / warpLanes;
    const auto kernel = accumulator.pick([]<class F>(F) { return &countPerWarp<F>; });
    const LaunchPlan plan =
        accumulator.plan(kernel, {.threads = 192,
                                  .sharedBytes = warps * accumulator.bins().cells * sizeof(unsigned),
                                  .mostBlocks = 240,
                                  .detail = tagged ? "tagged writes" : "shared atomics"});
    if (tagged) {
        // Warps share a launch evenly, to within a turn of each loop. At half of 2^27 each, no count reaches its tag.
        accumulator.limitLaunches((std::uint64_t{plan.grid} * warps) << (countBits - 1));
    }
    const PartialMerge merge(accumulator, plan.grid);
    return [=, &accumulator](const Samples& in) {
        launch(accumulator.device(), kernel, plan, in, accumulator.bins(), merge.partials(), tagged);
        merge.run();
    };
}

} // namespace

KernelMethod method() {
    return {{"podlozhnyuk256",
             "One shared histogram a warp, merged by a second kernel. At most 256 bins.",
             {{"tagged", "1 for the original tagged write, 0 for shared atomics", 0, 1},
              gridParameter(),
              blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::podlozhnyuk256
