// Reading at the speed of memory.
#pragma once

#include "kernels/device/bins.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// The threads that divide the input between them, and this thread's place among them.
struct ThreadGroup {
    unsigned thread;
    unsigned threads;
};

__device__ __forceinline__ ThreadGroup wholeGrid() {
    return {threadInGrid(), threadsInGrid()};
}

/// This thread's share of the vectors. A warp reads 512 adjacent bytes with each load. Memory answers late, so the
/// stream asks for one batch when it is made, and for the next before each is used.
template <class Word, unsigned BatchSize = 2>
class VectorStream {
public:
    __device__ __forceinline__ explicit VectorStream(const Samples& in, ThreadGroup group = wholeGrid())
        : m_in(in), m_group(group) {
        request(group.thread);
    }

    /// Then calls `visitLeftover` with this thread's share of the samples that no vector covers.
    template <class Visit, class VisitLeftover>
    __device__ __forceinline__ void forEach(Visit visit, VisitLeftover visitLeftover) {
        for (const unsigned first : Range(m_group.thread, m_in.vectors(), BatchSize * m_group.threads)) {
            const Batch arrived = m_requested;
            request(first + BatchSize * m_group.threads);
#pragma unroll
            for (const unsigned i : upTo(BatchSize)) {
                if (first + i * m_group.threads < m_in.vectors()) {
                    visit(arrived.vectors[i]);
                }
            }
        }
        for (const unsigned i : Range(m_group.thread, m_in.leftovers(), m_group.threads)) {
            visitLeftover(m_in.leftover<Word>(i));
        }
    }

    template <class F, class Visit>
    __device__ __forceinline__ void forEachCell(const Bins& bins, Visit visit) {
        forEach([&](const Vector<Word>& vector) { bins.forEachCell<F>(vector, visit); },
                [&](Sample<Word> sample) { visit(bins.cellOf<F>(sample)); });
    }

private:
    struct Batch {
        Vector<Word> vectors[BatchSize];
    };

    __device__ __forceinline__ void request(unsigned first) {
#pragma unroll
        for (const unsigned i : upTo(BatchSize)) {
            if (first + i * m_group.threads < m_in.vectors()) {
                m_requested.vectors[i] = m_in.vector<Word>(first + i * m_group.threads);
            }
        }
    }

    const Samples& m_in;
    ThreadGroup m_group;
    Batch m_requested = {};
};

/// Calls `visit` with the cell of each sample in this thread's share of the input.
template <class F, class Visit>
__device__ __forceinline__ void forEachCell(const Samples& in, const Bins& bins, Visit visit) {
    VectorStream<typename F::Word>(in).template forEachCell<F>(bins, visit);
}

} // namespace warptally::kernels::WARPTALLY_BUILD
