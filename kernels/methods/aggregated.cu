// Aggregated: lanes with the same bin elect one to add for all.
//
// Before: 32 lanes with one value made 32 atomics on one address, one after another.
// Now:    the warp first finds which of its lanes agree, and makes one atomic for each distinct bin.
// Beaten by: varied data, where few lanes agree and the matching is wasted.
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::aggregated {
namespace {

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countAggregated(Samples in, Bins bins, Counts out) {
    // Whole warps take each turn, because every lane must join the match.
    for (const unsigned i : gridStride(static_cast<unsigned>(roundUp(in.size(), warpLanes)))) {
        const bool hasSample = i < in.size();
        const unsigned slot = hasSample ? bins.slotOf<F>(in.sample<typename F::Word>(i)) : ~0U;
        const unsigned peers = __match_any_sync(allLanes, slot);
        const bool leads = (peers & ((1U << laneIndex()) - 1)) == 0;
        if (hasSample && leads) {
            atomicAdd(&out[slot], static_cast<Count>(__popc(peers)));
        }
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    return accumulator.launcher(accumulator.pick([]<class F>(F) { return &countAggregated<F>; }), {.threads = 256});
}

/// Its worst data has a few common values, but seldom the same one twice in a warp.
std::optional<Estimate> estimate(const DeviceProperties& /*device*/, const CountSpec& spec) {
    return Estimate{8e-6 + 200e-12 * static_cast<double>(spec.samplesAtOnce),
                    "There are too many counters for so few samples to be worth a private histogram."};
}

} // namespace

KernelMethod method() {
    return {{"aggregated", "One global atomic for each distinct bin in a warp.", {gridParameter(), blockParameter()}},
            startWith<prepare>,
            estimate};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::aggregated
