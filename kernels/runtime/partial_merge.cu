#include "kernels/runtime/partial_merge.cuh"

#include "kernels/device/block_reduce.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

__global__ void mergePartials(Span<unsigned> partials, unsigned count, Bins bins, Counts out) {
    unsigned sum = 0;
    for (const unsigned partial : blockStride(count)) {
        sum += partials[std::size_t{partial} * bins.cells + blockIdx.x];
    }
    sum = blockReduce(sum, sharedMemory<unsigned>(), [](unsigned a, unsigned b) { return a + b; });
    if (threadIdx.x == 0) {
        out[bins.slotOfCell(blockIdx.x)] += sum;
    }
}

} // namespace

PartialMerge::PartialMerge(KernelAccumulator& accumulator, unsigned count)
    : m_accumulator(accumulator), m_count(count),
      m_partials(accumulator.scratch<unsigned>(std::size_t{count} * accumulator.bins().cells)) {
    const auto threads = static_cast<unsigned>(lesser<std::uint64_t>(roundUp(count, warpLanes), 256));
    m_plan = planFor(accumulator.device(), mergePartials, {threads, threads / warpLanes * sizeof(unsigned)}, 1);
    m_plan.grid = accumulator.bins().cells;
}

void PartialMerge::run() const {
    launch(m_accumulator.device(), mergePartials, m_plan, m_partials, m_count, m_accumulator.bins(),
           m_accumulator.counts());
}

} // namespace warptally::kernels::WARPTALLY_BUILD
