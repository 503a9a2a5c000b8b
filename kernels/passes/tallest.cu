// The tallest bin: a reduction that carries a position along with the winning count.
#include "kernels/device/block_reduce.cuh"
#include "kernels/passes/passes.cuh"
#include "kernels/runtime/launch.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

/// One block does it all: a histogram is small beside its data.
__global__ void reduceTallest(Span<const std::uint64_t> counts, Span<Located> out) {
    Located mine;
    for (const unsigned bin : blockStride(static_cast<unsigned>(counts.size))) {
        mine = Highest{}(mine, {counts[bin], bin});
    }
    mine = blockReduce(mine, sharedMemory<Located>(), Highest{});
    if (threadIdx.x == 0) {
        out[0] = mine;
    }
}

} // namespace

Located findTallest(Device& device, const std::byte* counts, unsigned bins) {
    const auto threads = static_cast<unsigned>(lesser<std::uint64_t>(roundUp(bins, warpLanes), maxBlockThreads));
    const Buffer out = device.allocate(sizeof(Located));
    launch(device, reduceTallest, planFor(device, reduceTallest, {threads, threads / warpLanes * sizeof(Located)}, 1),
           spanOf<const std::uint64_t>(counts, bins), spanOf<Located>(out.get(), 1));
    return device.downloaded<Located>(out, 1).front();
}

} // namespace warptally::kernels::WARPTALLY_BUILD
