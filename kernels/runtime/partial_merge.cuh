// Podlozhnyuk's second kernel: one block for each cell adds up the partial histograms that the first kernel's blocks
// wrote. It needs no atomics, because no two blocks share a counter.
#pragma once

#include "kernels/runtime/kernel_accumulator.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

class PartialMerge {
public:
    PartialMerge(KernelAccumulator& accumulator, unsigned count);

    /// A row of cells for each block.
    Span<unsigned> partials() const { return m_partials; }
    void run() const;

private:
    KernelAccumulator& m_accumulator;
    unsigned m_count;
    Span<unsigned> m_partials;
    LaunchPlan m_plan;
};

} // namespace warptally::kernels::WARPTALLY_BUILD
