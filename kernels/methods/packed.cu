// Packed: counters of 16 or 8 bits, several to a word of shared memory.
//
// Before: at four bytes a counter, shared memory ran out below 60,000 bins, and counting fell back to global atomics.
// Now:    two or four times as many counters fit. They wrap, and each wrap is noted in global memory. These atomics
//         return a value, which makes lanes on one word take turns, so common values are counted apart.
// Beaten by: still more bins. Each slice of them has its own blocks, and all of those read all of the data.
#include "kernels/device/hot_places.cuh"
#include "kernels/device/private_counts.cuh"
#include "kernels/device/streaming.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

#include <bit>

namespace warptally::kernels::WARPTALLY_BUILD::methods::packed {
namespace {

// Why it is exact, under any schedule. Each addition to a word is atomic and returns the word as it was, so the thread
// that makes it knows just which counters it wrapped. It adds less than half of a counter's range, so they are those
// whose top bit fell: its own if that had no room, and then each full one above, through which the carry ran. It notes
// one wrap for each. A counter has then been raised once for each of its samples
// and once for each wrap of the counter below it in the word, and has dropped by 2^bits for each of its own. So
//
//     samples = counter + (wraps << bits) - wraps of the counter below.
//
// That is linear, so it holds for the sums over all blocks, and modulo 2^32, which the samples of a launch stay below.

/// Global memory between the two kernels. Blocks store their words plainly, because an atomic from every block for
/// every bin would take longer than counting a photograph.
struct Partials {
    Span<unsigned> wraps;   ///< For each cell. Zero between launches.
    Span<unsigned> evicted; ///< For each cell, what was counted apart. Zero between launches.
    Span<unsigned> words;   ///< A row for each set of `slices` blocks.
    unsigned slices;
    unsigned sliceWords; ///< A multiple of 64.
    unsigned bits;
};

/// Neighbouring cells lie far apart in `wraps`, because atomics on one line of the cache wait for each other, and
/// common values are often neighbours.
__device__ __forceinline__ unsigned wrapsIndexOf(unsigned cell) {
    return cell ^ (cell % 32 << 5);
}

/// A thread's way into its block's slice. A "place" is the number of a counter's first byte, in the slice.
template <bool Sliced>
struct PackedCounters {
    Span<unsigned> wraps;
    unsigned firstCell;
    unsigned end;
    unsigned bits;
    unsigned topBits = bits == 8 ? 0x80808080U : 0x80008000U;

    __device__ __forceinline__ unsigned cellOf(unsigned place) const { return firstCell + (place >> bits / 16); }

    /// Past the slice, each lane has a word in its own bank for what is not counted here.
    __device__ __forceinline__ unsigned dump() const { return end + 4 * laneIndex(); }
    __device__ __forceinline__ unsigned inSlice(unsigned place) const { return Sliced ? lesser(place, dump()) : place; }

    /// Adds `times`, which is at most 32, at each place.
    template <unsigned Size>
    __device__ __forceinline__ void add(const unsigned (&places)[Size], unsigned times) const {
        unsigned before[Size];
        unsigned after[Size];
        unsigned allFallen = 0;
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            const unsigned addend = bitAt(unfolded(places[i]) * 8) * times;
            before[i] = atomicAdd(&sharedMemory<std::byte>().as<unsigned>(places[i] & ~3U)[0], addend);
            after[i] = before[i] + addend;
            allFallen |= before[i] & ~after[i];
        }
        if (const Rejoin rejoin; (allFallen & topBits) != 0) {
#pragma unroll
            for (const unsigned i : upTo(Size)) {
                noteWraps(places[i], unfolded(before[i]) & ~after[i] & unfolded(topBits));
            }
        }
    }

    __device__ __forceinline__ void noteWraps(unsigned place, unsigned fallen) const {
#pragma unroll 1
        for (; fallen != 0 && place < end; fallen &= fallen - 1, place += bits / 8) {
            atomicAdd(&wraps[wrapsIndexOf(cellOf(place))], 1U);
        }
    }

    /// All lanes call it, for `Size` places of a vector.
    template <unsigned InVector, unsigned Size>
    __device__ __forceinline__ void count(const unsigned* some, Crowding crowding, HotPlaces& hot) const {
        unsigned places[Size];
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            places[i] = inSlice(some[i]);
        }
        if (crowding == Crowding::OneValue) {
            hot.countHeld(places, dump());
        } else if (crowding == Crowding::Runs) {
            add(places, hot.foldRuns<InVector>(places, dump()));
            return;
        } else if (!hot.countCached(places, dump())) {
            return;
        }
        add(places, 1);
    }
};

/// For a second vector in flight, as ptxas finds for each architecture.
template <class F>
WARPTALLY_HOST_DEVICE constexpr bool hasRegistersToSpare() {
    if constexpr (sizeof(typename F::Word) == 2) {
        return F::kind == LookupKind::ByValue ? F::channels == 1 || architecture > 80
                                              : F::kind == LookupKind::Linear && F::channels == 1;
    }
    return sizeof(typename F::Word) >= 4 && (F::kind != LookupKind::Search || architecture < 100);
}

template <class F, bool Sliced>
__global__ void __launch_bounds__(maxBlockThreads, 1)
    countPacked(Samples in, Bins bins, Partials partials, Counts stale) {
    constexpr unsigned inVector = perVector<typename F::Word>;
    constexpr unsigned atOnce =
        inVector > 8 || (F::kind == LookupKind::ByValue && F::channels == 0) ? lesser(inVector, 4U) : inVector;
    VectorStream<F, hasRegistersToSpare<F>() ? 2 : 1> stream(
        in, shareOfStretch(in, blockIdx.x / partials.slices, gridDim.x / partials.slices));
    const unsigned firstCell = blockIdx.x % partials.slices * partials.sliceWords * (32 / partials.bits);
    const PackedCounters<Sliced> counters{partials.wraps, firstCell, 4 * partials.sliceWords, partials.bits};
    const auto evict = [&](unsigned place, unsigned count) {
        atomicAdd(&partials.evicted[counters.cellOf(place)], count);
    };
    for (const unsigned slot : gridStride(static_cast<unsigned>(stale.size))) {
        stale[slot] = 0; // Only the merge adds to the result, so this is in time.
    }
    HotPlaces hot(4 * (partials.sliceWords + warpLanes), bins.channels);
    clear(sharedMemory<uint4>(), (partials.sliceWords + warpLanes) / 4);
    __syncthreads(); // Cleared before anyone counts.

    stream.forEachPlace(
        bins, 0 - firstCell * (partials.bits / 8), partials.bits / 8,
        [&](const unsigned(&places)[inVector]) {
            const Crowding crowding = hot.watch(places, counters.end, evict);
#pragma unroll
            for (const unsigned first : Range(0, inVector, atOnce)) {
                counters.template count<inVector, atOnce>(places + first, crowding, hot);
            }
        },
        [&](unsigned place) { counters.add({counters.inSlice(place)}, 1); });
    allowNextKernel();
    hot.finish(evict);

    for (const unsigned quad : blockStride(partials.sliceWords / 4)) {
        partials.words.as<uint4>()[blockIdx.x * (partials.sliceWords / 4) + quad] =
            static_cast<uint4>(sharedMemory<uint4>()[quad]);
    }
}

constexpr unsigned rowPadding = 8;

/// The cell as it would be without padding. An unused one is empty, so its neighbour will do.
__device__ __forceinline__ unsigned unpadded(unsigned cell, const Bins& bins) {
    constexpr unsigned row = 256 + rowPadding;
    return bins.lookup.padding == 0 || cell >= bins.cells ? cell : cell / row * 256 + lesser(cell % row, 255U);
}

/// A block of the merge takes this many words of each row, with eight threads for each.
constexpr unsigned mergeWidth = 64;
constexpr unsigned mergeThreads = 8 * mergeWidth;

template <unsigned Bits>
__global__ void __launch_bounds__(mergeThreads, 2)
    mergePacked(Partials partials, unsigned rows, Bins bins, Counts out) {
    constexpr unsigned inWord = 32 / Bits;
    const Span<unsigned> sums = sharedMemory<unsigned>();
    clear(sums, inWord * mergeWidth);
    __syncthreads(); // Cleared before anyone adds.

    const unsigned cell = blockIdx.x * inWord * mergeWidth + threadIdx.x;
    const bool hasCell = threadIdx.x < inWord * mergeWidth;
    awaitEarlierKernel();
    const unsigned wraps = hasCell ? partials.wraps[wrapsIndexOf(cell)] : 0U;
    const unsigned evicted = hasCell ? partials.evicted[cell] : 0U;
    const unsigned column = threadIdx.x % mergeWidth;
    unsigned mine[inWord] = {};
#pragma unroll 17
    for (const unsigned row : Range(threadIdx.x / mergeWidth, rows, 8)) {
        const unsigned word = partials.words[(row * gridDim.x + blockIdx.x) * mergeWidth + column];
#pragma unroll
        for (const unsigned i : upTo(inWord)) {
            mine[i] += word >> Bits * i & ((1U << Bits) - 1);
        }
    }
#pragma unroll
    for (const unsigned i : upTo(inWord)) {
        atomicAdd(&sums[column * inWord + i], mine[i]);
    }
    __syncthreads(); // All rows are in before a sum is read.

    if (hasCell) {
        if ((wraps | evicted) != 0) {
            partials.wraps[wrapsIndexOf(cell)] = 0;
            partials.evicted[cell] = 0;
        }
        const unsigned below = __shfl_up_sync(allLanes, wraps, 1);
        addNeighboursToResult(out, bins, unpadded(cell, bins),
                              sums[threadIdx.x] + evicted + (wraps << Bits) - (cell % inWord == 0 ? 0 : below));
    }
}

std::size_t extraBytesFor(std::size_t threads) {
    return warpLanes * sizeof(unsigned) + threads * HotPlaces::bytesPerThread;
}

struct Layout {
    unsigned bits = 0;
    unsigned threads = 0;
    unsigned slices = 0;
    unsigned sliceWords = 0;
    unsigned rows = 0; ///< How many sets of blocks are worth their merge.
    double seconds = HUGE_VAL;
};

Layout layoutWith(unsigned bits, const DeviceProperties& device, const Bins& bins, std::uint64_t samples) {
    const std::uint64_t words = divideUp(std::uint64_t{bins.cells} * bits, 32);
    const auto slicesWith = [&](unsigned threads) {
        const std::uint64_t room = (device.sharedPerBlock - extraBytesFor(threads)) / 256 * 64;
        return static_cast<unsigned>(divideUp(words, room));
    };
    // With a multiple of three, each thread's vectors all start with the same channel. Fewer threads leave more room.
    const unsigned most = bins.channels % 3 == 0 ? 960 : maxBlockThreads;
    const unsigned threads = slicesWith(768) < slicesWith(most) ? 768 : most;
    const unsigned slices = slicesWith(threads);
    SampleWork work = workOf(device, bins.lookup);
    work.instructions += (bits == 16 ? 15 : 25) + (slices == 1 ? 0 : 6);
    work.instructions += bins.lookup.kind == LookupKind::ByValue ? 0 : 10; // As measured on crowded data.
    work.passes += 4.5;
    work.bytes *= slices == 1 ? 1 : 0.75; // All slices but one find the input in L2.
    // More blocks count sooner, and have more to merge. The sum is least near a square root.
    const double balanced = 5.5 * std::sqrt(static_cast<double>(samples) / static_cast<double>(words));
    const auto rows = static_cast<unsigned>(std::clamp<double>(balanced, 1, divideUp(device.smCount, slices)));
    // Each slice sees every sample, also where there are more slices than SMs.
    const double readings = std::max<double>(static_cast<double>(device.smCount) / rows, slices);
    const double seconds = 9e-6 + 1.5e-12 * static_cast<double>(rows * words) + 10e-12 * bins.cells +
                           work.seconds() * static_cast<double>(samples) * readings;
    return {bits, threads, slices, static_cast<unsigned>(roundUp(divideUp(words, slices), 64)), rows, seconds};
}

Layout quickestLayout(const DeviceProperties& device, const Bins& bins, std::uint64_t samples) {
    const Layout wide = layoutWith(16, device, bins, samples);
    const Layout narrow = layoutWith(8, device, bins, samples);
    return narrow.seconds < wide.seconds ? narrow : wide;
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    Device& device = accumulator.device();
    const Bins& bins = accumulator.bins();
    const unsigned bits =
        accumulator.setting("bits", quickestLayout(device.properties(), bins, accumulator.samplesAtOnce()).bits);
    const Layout layout = layoutWith(bits, device.properties(), bins, accumulator.samplesAtOnce());
    const unsigned slices = layout.slices;
    KernelAccumulator::requireAtMost(1U << 31, "bytes of counters", std::uint64_t{slices} * layout.sliceWords * 4);
    using enum LookupKind;
    const auto kernel = accumulator.pick<SampleTraits<std::uint16_t, ByValue, 1>, SampleTraits<std::uint16_t, ByValue>,
                                         SampleTraits<std::uint16_t, Even>, SampleTraits<std::uint32_t, Even>,
                                         SampleTraits<std::uint64_t, Even>, SampleTraits<std::uint32_t, ByValue, 1>>(
        [slices]<class F>(F) {
            constexpr bool isTight = F::kind == ByValue && sizeof(typename F::Word) == 2; // Each instruction shows.
            return slices == 1 ? &countPacked<F, !isTight> : &countPacked<F, true>;
        });
    const LaunchPlan plan = accumulator.plan(
        kernel,
        {.threads = layout.threads,
         .sharedBytes =
             layout.sliceWords * sizeof(unsigned) + extraBytesFor(accumulator.setting("block", layout.threads)),
         .samplesPerThread = greater<std::uint64_t>(
             accumulator.samplesAtOnce() / (std::uint64_t{layout.rows} * slices * layout.threads), 1),
         .gridMultiple = slices,
         .detail = std::to_string(bits) + (slices == 1 ? "-bit" : "-bit, in " + std::to_string(slices) + " slices")});
    KernelAccumulator::requireAtMost(~0U, "words in all its blocks", std::uint64_t{plan.grid} * layout.sliceWords);
    const std::size_t cells = roundUp(std::size_t{slices} * layout.sliceWords * (32 / bits), 1024);
    const Partials partials{accumulator.zeroed<unsigned>(cells),
                            accumulator.zeroed<unsigned>(cells),
                            accumulator.scratch<unsigned>(std::size_t{plan.grid} * layout.sliceWords),
                            slices,
                            layout.sliceWords,
                            bits};
    const auto mergeKernel = bits == 16 ? &mergePacked<16> : &mergePacked<8>;
    LaunchPlan merge = planFor(device, mergeKernel, {mergeThreads, mergeThreads * sizeof(unsigned)}, 1);
    merge.grid = slices * layout.sliceWords / mergeWidth;
    accumulator.resetInKernel(~0U);
    return [=, &accumulator, &device](const Samples& in) {
        launch(device, kernel, plan, in, accumulator.bins(), partials,
               accumulator.takeReset().round != 0 ? accumulator.counts() : Counts{});
        launchOverlapping(device, mergeKernel, merge, partials, plan.grid / slices, accumulator.bins(),
                          accumulator.counts());
    };
}

double secondsWith(const Lookup& lookup, const DeviceProperties& device, const CountSpec& spec) {
    const std::uint64_t cells = spec.cells(lookup);
    return cells > 1U << 26
               ? HUGE_VAL
               : quickestLayout(device,
                                {.lookup = lookup, .channels = spec.channels, .cells = static_cast<unsigned>(cells)},
                                spec.samplesAtOnce)
                     .seconds;
}

/// Counting by value needs no bin arithmetic, but may need more counters.
LookupPlan lookup(const CountSpec& spec, const DeviceProperties& device) {
    std::optional<LookupPlan> byValue = planValueLookup(spec.thresholds, spec.channels);
    if (byValue && spec.thresholds.encoding.bytes == 2 && spec.channels == 1) {
        // The pairs of a joint histogram lie in a small patch of 256 × 256, whose rows would all start in one bank. On
        // an H100, this takes two smooth pictures from 41% of the read ceiling to 93%.
        byValue->lookup.padding = rowPadding;
    }
    if (byValue && secondsWith(byValue->lookup, device, spec) <= secondsWith(spec.lookup().lookup, device, spec)) {
        return *std::move(byValue);
    }
    return spec.lookup();
}

std::optional<Estimate> estimate(const DeviceProperties& device, const CountSpec& spec) {
    const double seconds = secondsWith(lookup(spec, device).lookup, device, spec);
    return std::isinf(seconds)
               ? std::nullopt
               : std::optional(Estimate{seconds, "Narrow counters fit in shared memory, and are quick to merge."});
}

} // namespace

KernelMethod method() {
    return {{"packed",
             "Counters of 16 or 8 bits in shared memory, which wrap, for many bins.",
             {{"bits", "Bits in a counter: 8 or 16", 8, 16, 8}, gridParameter(), blockParameter()}},
            startWith<prepare, lookup>,
            estimate};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::packed
