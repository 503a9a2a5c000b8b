// Extremes with their positions, and the sums behind mean and variance. Each block reduces its share of one channel,
// and the host merges the blocks in order, so results repeat.
#include "kernels/device/block_reduce.cuh"
#include "kernels/device/samples.cuh"
#include "kernels/passes/passes.cuh"
#include "kernels/runtime/launch.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

constexpr unsigned blockThreads = 256;

/// The pixels of the channel that this block works on. The grid is a multiple of `channels`.
__device__ __forceinline__ Range pixelsOfBlock(const Samples& in, unsigned channels) {
    return {blockIdx.x / channels * blockDim.x + threadIdx.x, in.size() / channels, gridDim.x / channels * blockDim.x};
}

template <class Result>
__device__ __forceinline__ void storeForBlock(const Span<Result>& out, Result mine) {
    const auto merge = [](const Result& a, const Result& b) { return Result::merged(a, b); };
    mine = blockReduce(mine, sharedMemory<Result>(), merge);
    if (threadIdx.x == 0) {
        out[blockIdx.x] = mine;
    }
}

template <class Word>
__global__ void reduceExtremes(Samples in, unsigned channels, Span<Extremes> out, Encoding encoding, Skipped skipped) {
    Extremes mine;
    for (const unsigned pixel : pixelsOfBlock(in, channels)) {
        const Word bits = in.sample<Word>(pixel * channels + blockIdx.x % channels).bits;
        const Located here{encoding.rankOf(bits), pixel};
        if (here.key >= encoding.firstFinite && here.key <= encoding.lastFinite && !skipped.is(encoding, bits)) {
            mine = Extremes::merged(mine, {here, here, here.key > encoding.zeroKey() ? here : Located{}});
        }
    }
    storeForBlock(out, mine);
}

template <class Word>
__global__ void reduceDeviations(Samples in, unsigned channels, Span<Deviations> out, Encoding encoding,
                                 Skipped skipped, Span<const Pivot> pivots) {
    const Pivot pivot = pivots[blockIdx.x % channels];
    Deviations mine;
    for (const unsigned pixel : pixelsOfBlock(in, channels)) {
        const Word bits = in.sample<Word>(pixel * channels + blockIdx.x % channels).bits;
        if (!skipped.is(encoding, bits)) {
            mine.add(encoding, pivot, bits);
        }
    }
    storeForBlock(out, mine);
}

/// Scratch holds a pivot for each channel, and then a result for each block.
std::byte* resultsIn(Device& device, Buffer& scratch, unsigned channels) {
    const DeviceProperties& card = device.properties();
    if (!scratch) {
        const std::size_t mostBlocks = std::size_t{card.smCount} * card.blocksPerSm + channels;
        scratch = device.allocate(channels * sizeof(Pivot) + mostBlocks * sizeof(Extremes));
    }
    return scratch.get() + channels * sizeof(Pivot);
}

template <class Result, class Kernel, class... More>
std::vector<Result> reduce(Device& device, Kernel kernel, const SampleRows& samples, std::byte* results, More... more) {
    constexpr std::uint64_t samplesPerThread = 16;
    const unsigned channels = samples.channels;
    LaunchPlan plan = planFor(device, kernel, {blockThreads, blockThreads / warpLanes * sizeof(Result)},
                              divideUp(samples.size(), blockThreads * samplesPerThread));
    plan.grid = static_cast<unsigned>(roundUp(plan.grid, channels));
    launch(device, kernel, plan, samplesOf(samples), channels, spanOf<Result>(results, plan.grid), more...);

    std::vector<Result> blocks(plan.grid);
    device.download(blocks.data(), results, blocks.size() * sizeof(Result));
    for (unsigned block = channels; block < plan.grid; ++block) {
        blocks[block % channels] = Result::merged(blocks[block % channels], blocks[block]);
    }
    blocks.resize(channels);
    return blocks;
}

} // namespace

std::vector<Extremes> findExtremes(Device& device, const SampleRows& samples, const Encoding& encoding, Skipped skipped,
                                   Buffer& scratch) {
    const auto kernel = withWord(encoding.bytes, []<class Word>(Word) { return &reduceExtremes<Word>; });
    return reduce<Extremes>(device, kernel, samples, resultsIn(device, scratch, samples.channels), encoding, skipped);
}

std::vector<Deviations> sumDeviations(Device& device, const SampleRows& samples, const Encoding& encoding,
                                      Skipped skipped, const std::vector<Pivot>& pivots, Buffer& scratch) {
    std::byte* const results = resultsIn(device, scratch, samples.channels);
    device.upload(scratch.get(), pivots.data(), pivots.size() * sizeof(Pivot));
    const auto kernel = withWord(encoding.bytes, []<class Word>(Word) { return &reduceDeviations<Word>; });
    return reduce<Deviations>(device, kernel, samples, results, encoding, skipped,
                              spanOf<const Pivot>(scratch.get(), pivots.size()));
}

} // namespace warptally::kernels::WARPTALLY_BUILD
