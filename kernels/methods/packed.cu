// Packed: two 16-bit counters in each word of shared memory.
//
// Before: at four bytes a counter, shared memory ran out below 60,000 bins, and counting fell back to global atomics.
// Now:    twice as many counters fit, and their top bits spill to the result before they can overflow. These atomics
//         must return a value, so lanes on one word take turns; each thread therefore adds equal samples up first.
// Beaten by: still more bins, which take another pass over the data for each slice of them.
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_tally.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

// Why a counter cannot overflow, under any schedule. Take the moment that it last reached 2^14: it was then below
// 2^14 + longestRun. From there on, each thread that adds to it gets a spill bit back, and clears those bits before it
// adds again, which ends the episode. So each of the block's threads adds at most once more.
constexpr unsigned spillBits = 0xc000c000U;
constexpr unsigned longestRun = 32;
static_assert((1U << 14) + longestRun + maxBlockThreads * longestRun <= 0xffff);

/// The cells that one launch counts: word `w` holds cells `first + w` and `first + words + w`. Neighbouring bins tend
/// to be busy together, so they never share a word.
struct Slice {
    unsigned first;
    unsigned words;
};

__device__ __forceinline__ void addPair(const Counts& out, const Bins& bins, Slice slice, unsigned word,
                                        unsigned pair) {
    addToResult(out, bins, slice.first + word, pair & 0xffffU);
    addToResult(out, bins, slice.first + slice.words + word, pair >> 16);
}

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countPacked(Samples in, Bins bins, Counts out, Slice slice) {
    const Span<unsigned> pairs = sharedMemory<unsigned>();
    clear(pairs, slice.words);
    __syncthreads(); // Cleared before anyone counts.

    unsigned held = 0;
    unsigned run = 0;
    const auto release = [&] {
        const unsigned place = held - slice.first;
        const bool upper = place >= slice.words;
        const unsigned word = upper ? place - slice.words : place;
        if (word < slice.words && (atomicAdd(&pairs[word], upper ? run << 16 : run) & spillBits) != 0) {
            // Of the threads that saw the bits, only the first gets them.
            addPair(out, bins, slice, word, atomicAnd(&pairs[word], ~spillBits) & spillBits);
        }
    };
    forEachCell<F>(in, bins, [&](unsigned cell) {
        if (cell != held || run == longestRun) {
            release();
            held = cell;
            run = 0;
        }
        ++run;
    });
    release();
    __syncthreads(); // Complete before it is merged.

    for (const unsigned word : blockStride(slice.words)) {
        addPair(out, bins, slice, word, pairs[word]);
    }
}

KernelTally::Launcher prepare(KernelTally& tally) {
    const unsigned cells = tally.bins().cells;
    const auto slices = static_cast<unsigned>(
        divideUp(divideUp(cells, 2), tally.device().properties().sharedPerBlock / sizeof(unsigned)));
    const auto words = static_cast<unsigned>(divideUp(cells, 2 * slices));
    const auto kernel = tally.pick([]<class F>(F) { return &countPacked<F>; });
    const LaunchPlan plan =
        tally.plan(kernel, {.sharedBytes = words * sizeof(unsigned),
                            .samplesPerThread = tally.samplesPerVector(),
                            .detail = slices == 1 ? "16-bit" : "16-bit, in " + std::to_string(slices) + " slices"});
    return [=, &tally](const Samples& in) {
        for (unsigned first = 0; first < cells; first += 2 * words) {
            launch(tally.device(), kernel, plan, in, tally.bins(), tally.counts(), Slice{first, words});
        }
    };
}

} // namespace

KernelMethod packedMethod() {
    return {{"packed",
             "Two 16-bit counters in each word of shared memory, for many bins.",
             {gridParameter(), blockParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD
