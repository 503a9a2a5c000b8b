// Podlozhnyuk 64: one-byte counters, private to each thread. After the CUDA SDK's histogram64 sample.
//
// Before: threads shared counters, and so needed atomics or tags.
// Now:    with at most 64 bins, each thread can afford a byte for every bin. Nobody else writes it, so a plain add will
//         do, on any data.
// Beaten by: more than 64 bins; and each add is a load and a store, where an atomic is one instruction today.
#include "kernels/device/private_counts.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"
#include "kernels/runtime/partial_merge.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::podlozhnyuk64 {
namespace {

/// A cell's row has a byte for each thread. With 128 threads it spans the 32 banks once.
constexpr unsigned threads = 128;
constexpr unsigned rowWords = threads / 4;
/// 240 bytes between flushes are at most 240 samples, so a one-byte counter cannot overflow.
constexpr unsigned vectorsPerFlush = 15;

/// Thread t sums and clears the row of cell t.
__device__ __forceinline__ unsigned flush(const Span<unsigned>& rows, unsigned cells) {
    __syncthreads();    // All have counted before any row is summed.
    unsigned pairs = 0; // Two 16-bit sums, of 64 counters each.
    if (threadIdx.x < cells) {
        for (const unsigned i : upTo(rowWords)) {
            const unsigned at = threadIdx.x * rowWords + (threadIdx.x + i) % rowWords; // Each starts in its own bank.
            const unsigned four = rows[at];
            rows[at] = 0;
            pairs += (four & 0x00ff00ffU) + (four >> 8 & 0x00ff00ffU);
        }
    }
    __syncthreads(); // All rows are clear before anyone counts again.
    return (pairs & 0xffffU) + (pairs >> 16);
}

/// With `TopSixBits`, the samples are bytes in 64 bins of width 4. A search would spill on sm_100, unless it is told
/// that one block an SM will do.
template <class F, bool TopSixBits>
__global__ void __launch_bounds__(threads, F::kind == LookupKind::Search ? 1 : 0)
    countPerThread(Samples in, Bins bins, Span<unsigned> partials) {
    using Word = typename F::Word;
    const Span<unsigned> rows = sharedMemory<unsigned>();
    clear(rows, bins.cells * rowWords);
    __syncthreads(); // Cleared before anyone counts.

    // The four bytes of a bank go to the four warps, so a warp's lanes are in different banks whatever their bins.
    const Span<std::uint8_t> mine = rows.as<std::uint8_t>().template as<std::uint8_t>(laneIndex() * 4 + warpIndex());
    const auto add = [&](unsigned cell) { mine[cell * threads] += 1; };
    unsigned total = 0;
    constexpr unsigned perRound = threads * vectorsPerFlush;
    for (const unsigned first : Range(blockIdx.x * perRound, in.vectors(), gridDim.x * perRound)) {
#pragma unroll 3
        for (const unsigned i : Range(first + threadIdx.x, lesser(first + perRound, in.vectors()), threads)) {
            const Vector<Word> vector = in.vector<Word>(i);
            if constexpr (TopSixBits) {
#pragma unroll
                for (const unsigned byte : upTo(vectorBytes)) {
                    add(vector[byte] >> 2);
                }
            } else {
                bins.forEachCell<F>(vector, add);
            }
        }
        total += flush(rows, bins.cells);
    }
    for (const unsigned first : Range(blockIdx.x * perRound, in.leftovers(), gridDim.x * perRound)) {
        for (const unsigned i : Range(first + threadIdx.x, lesser(first + perRound, in.leftovers()), threads)) {
            add(bins.cellOf<F>(in.leftover<Word>(i)));
        }
        total += flush(rows, bins.cells);
    }
    if (threadIdx.x < bins.cells) {
        partials[blockIdx.x * bins.cells + threadIdx.x] = total;
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    const Bins& bins = accumulator.bins();
    const Lookup& lookup = bins.lookup;
    accumulator.requireAtMost(64, "bins, over all channels", std::uint64_t{lookup.bins} * bins.channels);
    accumulator.requireAtMost(threads, "counters, with those for samples outside the bins", bins.cells);
    const bool topSixBits = lookup.kind == LookupKind::Linear && lookup.encoding.lastFinite == 255 &&
                            lookup.encoding.flip == 0 && lookup.first == 0 && lookup.last == 255 &&
                            lookup.lastBin == 63 && lookup.multiplier == 1ULL << (linearFractionBits - 2) &&
                            lookup.addend < lookup.multiplier;
    const auto kernel = topSixBits ? &countPerThread<SampleTraits<std::uint8_t, LookupKind::Linear, 1>, true>
                                   : accumulator.pick([]<class F>(F) { return &countPerThread<F, false>; });
    const LaunchPlan plan = accumulator.plan(
        kernel, {threads, std::size_t{bins.cells} * threads, vectorsPerFlush * accumulator.samplesPerVector()});
    const PartialMerge merge(accumulator, plan.grid);
    return [=, &accumulator](const Samples& in) {
        launch(accumulator.device(), kernel, plan, in, accumulator.bins(), merge.partials());
        merge.run();
    };
}

} // namespace

KernelMethod method() {
    return {{"podlozhnyuk64", "One-byte counters, private to each thread. At most 64 bins.", {gridParameter()}},
            startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::podlozhnyuk64
