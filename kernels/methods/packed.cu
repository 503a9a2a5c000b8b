// Packed: two 16-bit counters in each word of shared memory.
//
// Before: at four bytes a counter, shared memory ran out below 60,000 bins, and counting fell back to global atomics.
// Now:    twice as many counters fit, and their top bits spill to global memory before they can overflow. These atomics
//         must return a value, so lanes on one word take turns, so each thread has its own for its commonest bin.
// Beaten by: still more bins. Each slice of them has its own blocks, and all of those read all of the data.
#include "kernels/device/block_scan.cuh"
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::packed {
namespace {

// Why a counter cannot overflow, under any schedule. A thread adds in turns of at most `longestTurn`, and if any word
// that it met in a turn had a spill bit set, it clears those bits before its next turn. Take the moment that a counter
// last reached 2^14: it was then below 2^14 + longestTurn. Whoever adds to it from there on meets a spill bit, so
// until that is cleared, each of the block's threads adds to it in one turn at most.
constexpr unsigned spillBits = 0xc000c000U;
constexpr unsigned longestTurn = 47;
static_assert((1U << 14) + longestTurn + maxBlockThreads * longestTurn <= 0xffff);

/// Global memory between the two kernels. The low byte of each counter is stored plainly, because an atomic from every
/// block for every bin would take longer than counting a photograph.
struct Partials {
    Span<unsigned> carries;  ///< For each cell, what spilled and what a byte did not hold. Zero between launches.
    Span<unsigned> lowBytes; ///< A row of cells for each set of `slices` blocks.
    unsigned slices;
    unsigned sliceCells; ///< A multiple of 4.
};

/// One thread's way into its block's slice. A "place" is a cell within the slice.
template <bool Sliced>
struct PackedCounters {
    Span<unsigned> pairs;
    Span<unsigned> carries;
    unsigned size;
    /// Two places past the slice that are this thread's alone: one stands in for `held`, and the next takes what
    /// belongs to other slices. That costs less than a branch. They are emptied too often to reach a spill bit.
    unsigned own = size + 2 * threadIdx.x;
    unsigned held = 0;
    unsigned vectors = 0;

    __device__ __forceinline__ bool has(unsigned place) const { return !Sliced || place < size; }

    /// Returns the word as it was.
    __device__ __forceinline__ unsigned add(unsigned place, unsigned count) const {
        return atomicAdd(&pairs[place / 2], count * (1 + place % 2 * 0xffffU));
    }

    __device__ __forceinline__ void carry(unsigned word, unsigned pair) const {
        if ((pair & 0xffffU) != 0) {
            atomicAdd(&carries[2 * word], pair & 0xffffU);
        }
        if (pair >> 16 != 0) {
            atomicAdd(&carries[2 * word + 1], pair >> 16);
        }
    }

    /// Of the threads that saw the bits, only the first gets them.
    __device__ __forceinline__ void spill(unsigned place) const {
        carry(place / 2, atomicAnd(&pairs[place / 2], ~spillBits) & spillBits);
    }

    /// Moves this thread's own count to its place, and starts to hold `place`.
    __device__ __forceinline__ void hold(unsigned place) {
        const unsigned heldCount = atomicExch(&pairs[own / 2], 0U) & 0xffffU;
#pragma unroll 1
        for (const unsigned added : Range(0, has(held) ? heldCount : 0, longestTurn)) {
            if ((add(held, lesser(heldCount - added, longestTurn)) & spillBits) != 0) {
                spill(held);
            }
        }
        held = place;
    }

    /// All lanes call it. Where they hold the same place, one atomic does for the warp.
    __device__ __forceinline__ void finish() {
        if (__any_sync(allLanes, held != __shfl_sync(allLanes, held, 0))) {
            hold(0);
            return;
        }
        const unsigned sum = sumUpToLane(atomicExch(&pairs[own / 2], 0U) & 0xffffU);
        if (laneIndex() == warpLanes - 1 && sum != 0 && has(held)) {
            atomicAdd(&carries[held], sum);
        }
    }

    template <unsigned Size>
    __device__ __forceinline__ void count(const unsigned (&places)[Size]) {
        // A vector that begins, goes on and ends alike is likely to be part of a run, or to show a value that
        // dominates.
        const bool alike = places[0] == places[Size / 2] && places[0] == places[Size - 1];
        // All lanes empty their own counts at the same time, so that the warp seldom takes this branch.
        if (const Rejoin rejoin; ++vectors % 32 == 0 || (alike && places[0] != held)) {
            hold(alike ? places[0] : held);
        }
        unsigned seen[Size];
        unsigned allSeen = 0;
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            const unsigned inSlice = places[i] == held ? own : places[i];
            seen[i] = add(has(places[i]) ? inSlice : own + 1, 1);
            allSeen |= seen[i];
        }
        if ((allSeen & spillBits) != 0) {
#pragma unroll
            for (const unsigned i : upTo(Size)) {
                if ((seen[i] & spillBits) != 0) {
                    spill(places[i]);
                }
            }
        }
    }
};

template <class F, bool Sliced>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countPacked(Samples in, Bins bins, Partials partials, Counts stale) {
    using Word = typename F::Word;
    const unsigned slices = Sliced ? partials.slices : 1;
    const unsigned first = blockIdx.x % slices * partials.sliceCells;
    VectorStream<Word> stream(in, {blockIdx.x / slices * blockDim.x + threadIdx.x, threadsInGrid() / slices});
    PackedCounters<Sliced> mine{sharedMemory<unsigned>(), partials.carries.as<unsigned>(first), partials.sliceCells};
    for (const unsigned slot : gridStride(static_cast<unsigned>(stale.size))) {
        stale[slot] = 0; // Only the merge adds to the result, so this is in time.
    }
    clear(sharedMemory<uint4>(), (mine.size + 2 * blockDim.x + 7) / 8);
    __syncthreads(); // Cleared before anyone counts.

    stream.forEach(
        [&](const Vector<Word>& vector) {
            unsigned places[perVector<Word>];
            unsigned found = 0;
            bins.forEachCell<F>(vector, [&](unsigned cell) { places[found++] = cell - first; });
            mine.count(places);
        },
        [&](Sample<Word> sample) { mine.count({bins.cellOf<F>(sample) - first}); });
    mine.finish();
    __syncthreads(); // Complete before it is stored.

    for (const unsigned quad : blockStride(mine.size / 4)) {
        const uint2 four = sharedMemory<uint2>()[quad];
        partials.lowBytes[blockIdx.x * (mine.size / 4) + quad] = __byte_perm(four.x, four.y, 0x6420);
        mine.carry(2 * quad, four.x & 0xff00ff00U);
        mine.carry(2 * quad + 1, four.y & 0xff00ff00U);
    }
}

/// A block of the merge takes this many words of each row, with eight threads for each.
constexpr unsigned mergeWidth = 64;
constexpr unsigned mergeThreads = 8 * mergeWidth;

__global__ void __launch_bounds__(mergeThreads, 2)
    mergePacked(Partials partials, unsigned rows, Bins bins, Counts out) {
    const Span<unsigned> sums = sharedMemory<unsigned>();
    clear(sums, 4 * mergeWidth);
    __syncthreads(); // Cleared before anyone adds.

    const unsigned rowWords = partials.slices * partials.sliceCells / 4;
    const unsigned column = blockIdx.x * mergeWidth + threadIdx.x % mergeWidth;
    unsigned mine[4] = {};
#pragma unroll 17
    for (const unsigned row : Range(threadIdx.x / mergeWidth, column < rowWords ? rows : 0, 8)) {
        const unsigned bytes = partials.lowBytes[row * rowWords + column];
#pragma unroll
        for (const unsigned i : upTo(4)) {
            mine[i] += bytes >> 8 * i & 0xffU;
        }
    }
#pragma unroll
    for (const unsigned i : upTo(4)) {
        atomicAdd(&sums[threadIdx.x % mergeWidth * 4 + i], mine[i]);
    }
    const unsigned cell = blockIdx.x * 4 * mergeWidth + threadIdx.x;
    const bool hasCell = threadIdx.x < 4 * mergeWidth && cell < bins.cells;
    const unsigned carried = hasCell ? atomicExch(&partials.carries[cell], 0U) : 0;
    __syncthreads(); // All rows are in before a sum is read.

    if (hasCell) {
        addToResult(out, bins, cell, carried + sums[threadIdx.x]);
    }
}

constexpr std::size_t ownBytes = maxBlockThreads * sizeof(unsigned);

unsigned slicesFor(std::uint64_t cells, std::size_t sharedBytes) {
    return static_cast<unsigned>(divideUp(cells, (sharedBytes - ownBytes) / sizeof(std::uint16_t)));
}

auto kernelFor(const KernelAccumulator& accumulator, unsigned slices) {
    using Halves = SampleTraits<std::uint16_t, LookupKind::ByValue, 1>;
    using Words = SampleTraits<std::uint32_t, LookupKind::ByValue, 1>;
    if (slices == 1 && accumulator.fits<Halves>()) {
        return &countPacked<Halves, false>;
    }
    if (slices == 1 && accumulator.fits<Words>()) {
        return &countPacked<Words, false>;
    }
    return accumulator.pick<Halves, SampleTraits<std::uint16_t, LookupKind::ByValue>, Words,
                            SampleTraits<std::uint32_t, LookupKind::GuessF32>>(
        []<class F>(F) { return &countPacked<F, true>; });
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    Device& device = accumulator.device();
    const unsigned cells = accumulator.bins().cells;
    const unsigned slices = slicesFor(cells, device.properties().sharedPerBlock);
    const auto sliceCells = static_cast<unsigned>(roundUp(divideUp(cells, slices), 4));
    const auto kernel = kernelFor(accumulator, slices);
    const LaunchPlan plan = accumulator.plan(
        kernel, {.sharedBytes = roundUp(sliceCells * sizeof(std::uint16_t) + ownBytes, vectorBytes),
                 .samplesPerThread = greater(accumulator.samplesPerVector() / slices, 1U),
                 .gridMultiple = slices,
                 .detail = slices == 1 ? "16-bit" : "16-bit, in " + std::to_string(slices) + " slices"});
    KernelAccumulator::requireAtMost(~0U, "counters in all its blocks", std::uint64_t{plan.grid} * sliceCells);
    const Partials partials{accumulator.zeroed<unsigned>(std::size_t{slices} * sliceCells),
                            accumulator.scratch<unsigned>(std::size_t{plan.grid} * sliceCells / 4), slices, sliceCells};
    LaunchPlan merge = planFor(device, mergePacked, {mergeThreads, 4 * mergeWidth * sizeof(unsigned)}, 1);
    merge.grid = static_cast<unsigned>(divideUp(cells, std::uint64_t{4} * mergeWidth));
    accumulator.resetInKernel(~0U);
    return [=, &accumulator, &device](const Samples& in) {
        launch(device, kernel, plan, in, accumulator.bins(), partials,
               accumulator.takeReset().round != 0 ? accumulator.counts() : Counts{});
        launch(device, mergePacked, merge, partials, plan.grid / slices, accumulator.bins(), accumulator.counts());
    };
}

/// Counting by value needs no bin arithmetic, so it is chosen unless it takes more slices.
LookupPlan lookup(const CountSpec& spec, const DeviceProperties& device) {
    const auto slicesOf = [&](unsigned cells) {
        return slicesFor(std::uint64_t{cells} * spec.channels, device.sharedPerBlock);
    };
    std::optional<LookupPlan> byValue = planValueLookup(spec.thresholds, spec.channels);
    if (byValue && slicesOf(byValue->lookup.values) <= slicesOf(spec.thresholds.slotCount())) {
        return *std::move(byValue);
    }
    return planLookup(spec.thresholds);
}

} // namespace

KernelMethod method() {
    return {{"packed",
             "Two 16-bit counters in each word of shared memory, for many bins.",
             {gridParameter(), blockParameter()},
             true,
             slicesFor},
            startWith<prepare, lookup>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::packed
