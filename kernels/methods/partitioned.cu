// Partitioned: sort the samples into buckets of bins, then count each bucket in shared memory.
//
// Before: every slice of the bins read all of the data, so a million bins took ten times the work.
// Now:    one kernel sorts each tile of the input by bucket, and keeps two bytes a sample. A second gives each bucket
//         blocks in proportion to its samples, and those read nothing but their own bucket's part of each tile.
// Beaten by: few bins, where it moves twice the bytes for nothing; and input with fewer samples than bins.
#include "kernels/device/block_scan.cuh"
#include "kernels/device/private_counts.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

#include <bit>

namespace warptally::kernels::WARPTALLY_BUILD::methods::partitioned {
namespace {

constexpr unsigned sortThreads = 512;
constexpr unsigned samplesPerThread = 16;
constexpr unsigned tileSamples = sortThreads * samplesPerThread;
constexpr unsigned noCell = ~0U;

/// A sample's cell is its bucket, followed by `placeBits` bits of place.
struct Sorted {
    Span<std::uint16_t> places; ///< For each tile, the places of its samples, bucket after bucket.
    Span<std::uint16_t> starts; ///< For each tile, where each bucket starts, and where the last ends.
    Span<unsigned> totals;      ///< The samples of each bucket.
    unsigned buckets;
    unsigned placeBits;
    unsigned copyBits; ///< The sort has a cursor for each bucket and lane, or for fewer lanes as buckets grow.
};

/// The input's vectors fill the first tiles, and its leftovers the rest.
template <class Word>
WARPTALLY_HOST_DEVICE unsigned tilesOfVectors(const Samples& in) {
    return static_cast<unsigned>(divideUp(in.vectors(), tileSamples / perVector<Word>));
}

template <class F>
__device__ __forceinline__ void readTile(const Samples& in, const Bins& bins, unsigned tile,
                                         unsigned (&cells)[samplesPerThread]) {
    using Word = typename F::Word;
    constexpr unsigned loads = samplesPerThread / perVector<Word>;
    Vector<Word> vectors[loads] = {};
    const unsigned first = tile * loads * sortThreads + threadIdx.x;
#pragma unroll
    for (const unsigned load : upTo(loads)) {
        vectors[load] = in.vector<Word>(lesser(first + load * sortThreads, in.vectors() - 1));
    }
    unsigned found = 0;
#pragma unroll
    for (const unsigned load : upTo(loads)) {
        const bool real = first + load * sortThreads < in.vectors();
        bins.forEachCell<F>(vectors[load], [&](unsigned cell) { cells[found++] = real ? cell : noCell; });
    }
}

/// Shuffles the words of the tile within rows of 32. With one busy bucket, lanes write 128 words apart: to one bank.
__device__ __forceinline__ unsigned spread(unsigned index) {
    return index ^ (index >> 7 & 62);
}

/// Turns the count at each cursor into the sum of those before it, and notes where each bucket starts.
__device__ __forceinline__ void placeCursors(const Sorted& sorted, unsigned tile, const Span<unsigned>& cursors,
                                             const Span<unsigned>& warpSums) {
    const unsigned all = (sorted.buckets << sorted.copyBits) + 1;
    const unsigned each = (all + sortThreads - 1) / sortThreads | 1; // An odd stride meets every bank.
    const auto mine = [&] { return Range(threadIdx.x * each, lesser((threadIdx.x + 1) * each, all), 1); };
    unsigned sum = 0;
#pragma unroll 1
    for (const unsigned i : mine()) {
        sum += cursors[i];
    }
    sum = sumBeforeThread(sum, warpSums);
#pragma unroll 1
    for (const unsigned i : mine()) {
        if ((i & ((1U << sorted.copyBits) - 1)) == 0) {
            sorted.starts[tile * (sorted.buckets + 1) + (i >> sorted.copyBits)] = static_cast<std::uint16_t>(sum);
        }
        const unsigned count = cursors[i];
        cursors[i] = sum;
        sum += count;
    }
}

template <class F>
__global__ void __launch_bounds__(sortThreads, (F::kind == LookupKind::ByValue ? residentBlocks<sortThreads, 3> : 2))
    sortTiles(Samples in, Bins bins, Counts out, Sorted sorted) {
    const Span<std::uint16_t> staged = sharedMemory<std::uint16_t>();
    const Span<unsigned> warpSums = staged.as<unsigned>(tileSamples);
    const Span<unsigned> totals = warpSums.as<unsigned>(warpLanes);
    const Span<unsigned> cursors = totals.as<unsigned>(sorted.buckets);
    const Span<unsigned> mine = cursors.as<unsigned>(threadIdx.x & ((1U << sorted.copyBits) - 1));
    clear(totals, sorted.buckets);
    for (const unsigned tile : Range(blockIdx.x, tilesOfVectors<typename F::Word>(in), gridDim.x)) {
        unsigned cells[samplesPerThread];
        readTile<F>(in, bins, tile, cells);
        clear(cursors, (sorted.buckets << sorted.copyBits) + 1);
        __syncthreads(); // Cleared before anyone counts.
#pragma unroll
        for (const unsigned i : upTo(samplesPerThread)) {
            if (cells[i] != noCell) {
                atomicAdd(&mine[cells[i] >> sorted.placeBits << sorted.copyBits], 1U);
            }
        }
        __syncthreads(); // Counted before it is summed.
        placeCursors(sorted, tile, cursors, warpSums);
        __syncthreads(); // Every cursor and start is in place before it is used.
#pragma unroll
        for (const unsigned i : upTo(samplesPerThread)) {
            if (cells[i] != noCell) {
                const unsigned index = atomicAdd(&mine[cells[i] >> sorted.placeBits << sorted.copyBits], 1U);
                staged[spread(index)] = static_cast<std::uint16_t>(cells[i]);
            }
        }
        const Span<std::uint16_t> starts = sorted.starts.as<std::uint16_t>(tile * (sorted.buckets + 1));
        for (const unsigned bucket : blockStride(sorted.buckets)) {
            totals[bucket] += starts[bucket + 1] - starts[bucket];
        }
        __syncthreads(); // Sorted before it is stored, and before the cursors are cleared.
#pragma unroll
        for (const unsigned i : upTo(samplesPerThread / 2)) {
            const unsigned word = i * sortThreads + threadIdx.x;
            const unsigned pair = staged.as<unsigned>()[spread(2 * word) / 2];
            sorted.places.as<unsigned>()[tile * (tileSamples / 2) + word] = pair;
        }
    }
    for (const unsigned bucket : blockStride(sorted.buckets)) {
        if (const unsigned total = totals[bucket]; total != 0) {
            atomicAdd(&sorted.totals[bucket], total);
        }
    }
    for (const unsigned i : gridStride(in.leftovers())) {
        addToResult(out, bins, bins.cellOf<F>(in.leftover<typename F::Word>(i)), 1);
    }
}

/// A block counts every `parts`th tile of one bucket.
struct BucketShare {
    unsigned bucket;
    unsigned part;
    unsigned parts; ///< Zero for a block with nothing to do.
    unsigned samples;
};

/// Each bucket gets a block for every `quota` samples that it has begun.
__device__ __forceinline__ BucketShare shareOfBlock(const Sorted& sorted, unsigned quota,
                                                    const Span<unsigned>& scratch) {
    const Span<BucketShare> found = scratch.as<BucketShare>(warpLanes);
    if (threadIdx.x == 0) {
        found[0] = BucketShare{};
    }
    const unsigned each = (sorted.buckets + blockDim.x - 1) / blockDim.x;
    const auto mine = [&] { return Range(threadIdx.x * each, lesser((threadIdx.x + 1) * each, sorted.buckets), 1); };
    unsigned blocks = 0;
    for (const unsigned bucket : mine()) {
        blocks += (sorted.totals[bucket] + quota - 1) / quota;
    }
    blocks = sumBeforeThread(blocks, scratch);
    for (const unsigned bucket : mine()) {
        const unsigned samples = sorted.totals[bucket];
        const unsigned parts = (samples + quota - 1) / quota;
        if (blockIdx.x - blocks < parts) {
            found[0] = BucketShare{bucket, blockIdx.x - blocks, parts, samples};
        }
        blocks += parts;
    }
    __syncthreads(); // Found before it is read.
    return found[0];
}

constexpr unsigned spareWords = 1 + warpLanes + sizeof(BucketShare) / sizeof(unsigned);

__global__ void __launch_bounds__(maxBlockThreads, 1)
    countBuckets(Sorted sorted, unsigned tiles, unsigned quota, Bins bins, Counts out) {
    const unsigned places = 1U << sorted.placeBits;
    const Span<unsigned> counters = sharedMemory<unsigned>();
    const BucketShare share = shareOfBlock(sorted, quota, counters.as<unsigned>(places + 1));
    if (share.parts == 0) {
        return;
    }
    clear(counters.as<uint4>(), places / 4);
    __syncthreads(); // Cleared before anyone counts.

    // A team of threads takes a tile, and is so large that one round of loads usually covers the bucket's part of it.
    constexpr unsigned inVector = perVector<std::uint16_t>;
    constexpr unsigned loads = 4;
    const unsigned team = lesser(share.samples / tiles / inVector * 5 / 4 / loads + 1, warpLanes);
    const unsigned teams = blockDim.x / team;
    const unsigned firstTile = threadIdx.x / team < teams ? threadIdx.x / team * share.parts + share.part : tiles;
    const auto startIn = [&](unsigned tile, unsigned bucket) -> unsigned {
        return sorted.starts[lesser(tile, tiles - 1) * (sorted.buckets + 1) + bucket];
    };
    uint2 next{startIn(firstTile, share.bucket), startIn(firstTile, share.bucket + 1)};
    for (const unsigned tile : Range(firstTile, tiles, teams * share.parts)) {
        const unsigned begin = next.x;
        const unsigned end = next.y;
        next = {startIn(tile + teams * share.parts, share.bucket),
                startIn(tile + teams * share.parts, share.bucket + 1)};
        const unsigned step = team * inVector;
        for (const unsigned first : Range((begin / inVector + threadIdx.x % team) * inVector, end, loads * step)) {
            Vector<std::uint16_t> vectors[loads] = {};
#pragma unroll
            for (const unsigned load : upTo(loads)) {
                if (first + load * step < end) {
                    vectors[load].bits = sorted.places.as<uint4>(tile * tileSamples + first + load * step)[0];
                }
            }
#pragma unroll
            for (const unsigned i : upTo(loads * inVector)) {
                // The ends of the part lie within vectors. What is beyond them goes to a spare counter.
                const bool inside = first + i / inVector * step + i % inVector - begin < end - begin;
                atomicAdd(&counters[inside ? vectors[i / inVector][i % inVector] & (places - 1) : places], 1U);
            }
        }
    }
    __syncthreads(); // Complete before it is merged.

    for (const unsigned place : blockStride(places)) {
        addToResult(out, bins, share.bucket * places + place, counters[place]);
    }
}

/// As many cursors as are worth summing for each tile.
unsigned copyBitsFor(unsigned buckets) {
    constexpr unsigned mostCursors = 2560;
    return static_cast<unsigned>(std::bit_width(std::clamp(mostCursors / buckets, 1U, warpLanes))) - 1;
}

unsigned mostPlaceBits(std::size_t sharedBytes) {
    return lesser(static_cast<unsigned>(std::bit_width(sharedBytes / sizeof(unsigned) - spareWords)) - 1, 15U);
}

std::size_t sortBytesFor(unsigned buckets) {
    return (tileSamples / 2 + warpLanes + buckets + (buckets << copyBitsFor(buckets)) + 1) * sizeof(unsigned);
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    Device& device = accumulator.device();
    const unsigned placeBits =
        lesser(mostPlaceBits(device.properties().sharedPerBlock), accumulator.setting("bits", 15));
    const auto buckets = static_cast<unsigned>(divideUp(accumulator.bins().cells, 1U << placeBits));
    const unsigned copyBits = copyBitsFor(buckets);
    const auto kernel =
        accumulator.pick<SampleTraits<std::uint32_t, LookupKind::ByValue, 1>,
                         SampleTraits<std::uint32_t, LookupKind::Even>, SampleTraits<std::uint64_t, LookupKind::Even>>(
            []<class F>(F) { return &sortTiles<F>; });
    const LaunchPlan sort =
        accumulator.plan(kernel, {.threads = sortThreads,
                                  .sharedBytes = sortBytesFor(buckets),
                                  .samplesPerThread = samplesPerThread,
                                  .detail = std::to_string(buckets) + (buckets == 1 ? " bucket" : " buckets")});
    const LaunchPlan count =
        planFor(device, countBuckets, {maxBlockThreads, ((1U << placeBits) + spareWords) * sizeof(unsigned)}, ~0U);

    // A launch merges every bin, so launches are as long as a sixteenth of the free memory allows.
    const std::uint64_t wanted =
        std::min({accumulator.samplesAtOnce(), device.freeBytes() / 32, std::uint64_t{1} << 28});
    const std::uint64_t mostTiles = greater<std::uint64_t>(divideUp(wanted, tileSamples), 16);
    accumulator.limitLaunches(mostTiles * tileSamples);
    const Sorted sorted{accumulator.scratch<std::uint16_t>(mostTiles * tileSamples),
                        accumulator.scratch<std::uint16_t>(mostTiles * (buckets + 1)),
                        accumulator.scratch<unsigned>(buckets),
                        buckets,
                        placeBits,
                        copyBits};
    constexpr unsigned waves = 3; // Fewer leave SMs idle at the end, and more merge too often. Measured on an H100.
    return [=, &accumulator, &device](const Samples& in) {
        device.zero(sorted.totals.data, buckets * sizeof(unsigned));
        launch(device, kernel, sort, in, accumulator.bins(), accumulator.counts(), sorted);
        const auto tiles = static_cast<unsigned>(divideUp(in.vectors(), tileSamples / accumulator.samplesPerVector()));
        const auto quota =
            static_cast<unsigned>(greater<std::uint64_t>(divideUp(in.size(), waves * count.grid), 4U << placeBits));
        LaunchPlan shares = count;
        shares.grid = in.size() / quota + lesser(buckets, in.size());
        launch(device, countBuckets, shares, sorted, tiles, quota, accumulator.bins(), accumulator.counts());
    };
}

LookupPlan lookup(const CountSpec& spec, const DeviceProperties& /*device*/) {
    const bool wide = spec.thresholds.encoding.bytes == 4;
    std::optional<LookupPlan> byValue = wide ? planValueLookup(spec.thresholds, spec.channels) : std::nullopt;
    return byValue                               ? *std::move(byValue)
           : spec.thresholds.encoding.bytes == 1 ? planLookup(spec.thresholds, true)
                                                 : spec.lookup();
}

std::optional<Estimate> estimate(const DeviceProperties& device, const CountSpec& spec) {
    const std::uint64_t cells = spec.cells(spec.lookup().lookup);
    if (sortBytesFor(static_cast<unsigned>(divideUp(cells, 1U << mostPlaceBits(device.sharedPerBlock)))) >
        device.sharedPerBlock) {
        return std::nullopt;
    }
    const SampleWork finding = workOf(device, spec.lookup().lookup);
    const double sorting = SampleWork{(finding.bytes + 2) * 1.3, finding.instructions + 45, finding.passes}.seconds();
    return Estimate{25e-6 + 10e-12 * static_cast<double>(cells) +
                        (sorting + 0.9e-12) * static_cast<double>(spec.samplesAtOnce),
                    "The counters fit in shared memory only a bucket at a time."};
}

} // namespace

KernelMethod method() {
    return {{"partitioned",
             "Sorts samples into buckets of bins that fit in shared memory, for millions of bins.",
             {{"bits", "A bucket has at most two to this power of bins", 8, 15}, gridParameter()}},
            startWith<prepare, lookup>,
            estimate};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::partitioned
