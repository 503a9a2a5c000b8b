// Reading at the speed of memory.
#pragma once

#include "kernels/device/bins.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// A thread's vectors: from `first` up to `end`, `step` apart. Of what those of all threads leave, which is the
/// vectors from `rest` on and the leftovers, it takes its turn among `threads`.
struct Share {
    unsigned first;
    unsigned end;
    unsigned step;
    unsigned rest;
    unsigned thread;
    unsigned threads;
};

__device__ __forceinline__ Share shareInGrid(const Samples& in) {
    return {threadInGrid(), in.vectors(), threadsInGrid(), in.vectors(), threadInGrid(), threadsInGrid()};
}

/// The block takes one of `parts` stretches of the input, and the lanes of a warp all get as many vectors.
__device__ __forceinline__ Share shareOfStretch(const Samples& in, unsigned part, unsigned parts) {
    const unsigned rounds = in.vectors() / warpLanes;
    const auto startOf = [&](unsigned index) {
        return (index * (rounds / parts) + lesser(index, rounds % parts)) * warpLanes;
    };
    return {startOf(part) + threadIdx.x,     startOf(part + 1), blockDim.x, rounds * warpLanes,
            part * blockDim.x + threadIdx.x, parts * blockDim.x};
}

/// This thread's share of the input. A warp reads 512 adjacent bytes with each load. Memory answers late, so the
/// stream asks for one batch when it is made, and for the next before each is used.
template <class F, unsigned BatchSize = 2>
class VectorStream {
public:
    using Word = typename F::Word;
    using Places = unsigned[perVector<Word>];

    __device__ __forceinline__ VectorStream(const Samples& in, Share share) : m_in(in), m_share(share) {
        request(share.first);
    }

    /// A sample's place is `offset + cell * scale`, with `scale` at most 128. `visit` gets those of a vector, and
    /// `visitOne` that of a sample that is in none of the share's vectors.
    template <class Visit, class VisitOne>
    __device__ __forceinline__ void forEachPlace(const Bins& bins, unsigned offset, unsigned scale, Visit visit,
                                                 VisitOne visitOne) {
        const unsigned byteScales = scale | (256 + bins.lookup.padding) * scale << 16;
        Places starts;
        const auto aim = [&](unsigned column) {
            bins.forEachChannel<F>(column, bins.cellsPerChannel * scale,
                                   [&](unsigned i, unsigned start) { starts[i] = offset + start; });
        };
        // Where all of a thread's vectors start with the same channel, the channels cost nothing in the loop.
        const bool isSteady =
            F::channels == 0 && (sizeof(Word) > 1 || BatchSize > 1) &&
            (bins.channels == 1 || (m_in.rows == 1 && m_share.step * perVector<Word> % bins.channels == 0));
        aim(m_in.firstHead + m_share.first * perVector<Word>);
        for (const unsigned first : Range(m_share.first, m_share.end, BatchSize * m_share.step)) {
            const Batch arrived = m_requested;
            request(first + BatchSize * m_share.step);
#pragma unroll
            for (const unsigned i : upTo(BatchSize)) {
                if (first + i * m_share.step < m_share.end) {
                    isSteady ? void() : aim(arrived.vectors[i].column);
                    Places places;
                    bins.cellsInChannel<F>(arrived.vectors[i], places);
#pragma unroll
                    for (const unsigned sample : upTo(perVector<Word>)) {
                        places[sample] = F::kind == LookupKind::ByValue && sizeof(Word) == 2
                                             ? weightedBytes(arrived.vectors[i].quarter(sample / 2), sample % 2,
                                                             byteScales, starts[sample])
                                             : places[sample] * scale + starts[sample];
                    }
                    visit(places);
                }
            }
        }
        const unsigned inRest = (m_in.vectors() - m_share.rest) * perVector<Word>;
#pragma unroll 1
        for (const unsigned i : Range(m_share.thread, inRest + m_in.leftovers(), m_share.threads)) {
            const Sample<Word> sample =
                i < inRest ? m_in.inVectors<Word>(m_share.rest * perVector<Word> + i) : m_in.leftover<Word>(i - inRest);
            visitOne(offset + bins.cellOf<F>(sample) * scale);
        }
    }

    /// The same, a sample at a time.
    template <class Visit>
    __device__ __forceinline__ void forEachPlace(const Bins& bins, unsigned offset, unsigned scale, Visit visit) {
        const auto visitAll = [&](const Places& places) {
#pragma unroll
            for (const unsigned i : upTo(perVector<Word>)) {
                visit(places[i]);
            }
        };
        forEachPlace(bins, offset, scale, visitAll, visit);
    }

private:
    struct Batch {
        Vector<Word> vectors[BatchSize];
    };

    __device__ __forceinline__ void request(unsigned first) {
#pragma unroll
        for (const unsigned i : upTo(BatchSize)) {
            if (first + i * m_share.step < m_share.end) {
                m_requested.vectors[i] = m_in.vector<Word>(first + i * m_share.step);
            }
        }
    }

    const Samples& m_in;
    Share m_share;
    Batch m_requested = {};
};

/// Calls `visit` with the cell of each sample in this thread's share of the input.
template <class F, class Visit>
__device__ __forceinline__ void forEachCell(const Samples& in, const Bins& bins, Visit visit) {
    VectorStream<F>(in, shareInGrid(in)).forEachPlace(bins, 0, 1, visit);
}

} // namespace warptally::kernels::WARPTALLY_BUILD
