// Tiled: pictures as rows of 16-pixel tiles. After the Arm Compute Library.
//
// Before: a kernel saw one long run of samples, and had to cope with the ragged ends of each row itself.
// Now:    the main kernel takes only whole tiles, one a thread, with no test for the end of a row; a pixel out of range
//         goes to an extra bin, not down a branch. A border kernel takes the columns left over, with global atomics.
// Beaten by: narrow pictures, which are mostly border; and bank conflicts, as with `shared`.
#include "kernels/device/private_counts.cuh"
#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD::methods::tiled {
namespace {

template <class Word>
constexpr unsigned vectorsPerTile = 16 / perVector<Word>;

/// The frame of both main kernels. `countTile` gets the block's histogram and the first vector of a tile.
template <class Word, class CountTile>
__device__ __forceinline__ void countTiles(const Samples& in, const Bins& bins, const Counts& out,
                                           CountTile countTile) {
    const Span<unsigned> mine = sharedMemory<unsigned>();
    clear(mine, bins.cells);
    __syncthreads(); // Cleared before anyone counts.

    for (const unsigned tile : gridStride(in.vectors() / vectorsPerTile<Word>)) {
        countTile(mine, tile * vectorsPerTile<Word>);
    }
    __syncthreads(); // Complete before it is merged.

    for (const unsigned cell : blockStride(bins.cells)) {
        addToResult(out, bins, cell, mine[cell]);
    }
}

template <class F>
__global__ void __launch_bounds__(maxBlockThreads, 1) countMain(Samples in, Bins bins, Counts out) {
    using Word = typename F::Word;
    countTiles<Word>(in, bins, out, [&](const Span<unsigned>& mine, unsigned first) {
#pragma unroll 2
        for (const unsigned part : upTo(vectorsPerTile<Word>)) {
            bins.forEachCell<F>(in.vector<Word>(first + part), [&](unsigned cell) { atomicAdd(&mine[cell], 1U); });
        }
    });
}

/// For 256 bins of width 1, where a pixel is its own bin.
__global__ void __launch_bounds__(maxBlockThreads, 1) countFixed256(Samples in, Bins bins, Counts out) {
    countTiles<std::uint8_t>(in, bins, out, [&](const Span<unsigned>& mine, unsigned first) {
        const Vector<std::uint8_t> pixels = in.vector<std::uint8_t>(first);
#pragma unroll
        for (const unsigned i : upTo(16)) {
            atomicAdd(&mine[pixels[i]], 1U);
        }
    });
}

template <class F>
__global__ void countBorder(Samples in, Bins bins, Counts out) {
    for (const unsigned i : gridStride(in.leftovers())) {
        atomicAdd(&out[bins.slotOf<F>(in.leftover<typename F::Word>(i))], Count{1});
    }
}

KernelAccumulator::Launcher prepare(KernelAccumulator& accumulator) {
    constexpr unsigned threads = 256;
    const auto tileKernel = accumulator.pick([]<class F>(F) {
        if constexpr (F::kind == LookupKind::ByValue && F::channels == 1) {
            return &countFixed256;
        } else {
            return &countMain<F>;
        }
    });
    const auto borderKernel = accumulator.pick([]<class F>(F) { return &countBorder<F>; });
    const LaunchPlan tiles = accumulator.plan(tileKernel, {threads, accumulator.bins().cells * sizeof(unsigned), 16});
    const LaunchPlan widestBorder = planFor(accumulator.device(), borderKernel, {threads}, maxLaunchSamples);
    return [=, &accumulator](Samples in) {
        // Vectors that make no whole tile join the border.
        const unsigned spare = in.vectorsPerRow % (16 / accumulator.samplesPerVector());
        in.vectorsPerRow -= spare;
        in.leftoversPerRow += spare * accumulator.samplesPerVector();
        if (in.vectors() != 0) {
            launch(accumulator.device(), tileKernel, tiles, in, accumulator.bins(), accumulator.counts());
        }
        if (in.leftovers() != 0) {
            LaunchPlan border = widestBorder;
            border.grid = lesser(border.grid, static_cast<unsigned>(divideUp(in.leftovers(), threads)));
            launch(accumulator.device(), borderKernel, border, in, accumulator.bins(), accumulator.counts());
        }
    };
}

} // namespace

KernelMethod method() {
    return {
        {"tiled", "Sixteen pixels a thread, and a second kernel for the border.", {gridParameter(), blockParameter()}},
        startWith<prepare>};
}

} // namespace warptally::kernels::WARPTALLY_BUILD::methods::tiled
