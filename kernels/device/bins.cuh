// Where a sample is counted. A private histogram has "cells", for all channels in turn; the result has "slots". The two
// differ only in that cells leave out what cannot occur, and that samples may be counted by value and binned
// afterwards.
#pragma once

#include "kernels/device/lookup.h"
#include "kernels/device/loops.cuh"
#include "kernels/device/samples.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

using Count = unsigned long long;
using Counts = Span<Count>;

/// All that a kernel is compiled for. Zero channels stands for any number.
template <class WordType, LookupKind Kind, unsigned Channels = 0>
struct SampleTraits {
    using Word = WordType;
    static constexpr LookupKind kind = Kind;
    static constexpr unsigned channels = Channels;
};

struct Bins {
    Lookup lookup;
    Span<const std::byte> starts = {}; ///< Keys, of the width that the samples need.
    Span<const unsigned> hints = {};
    unsigned channels = 1;
    unsigned slotsPerChannel = 0;
    unsigned cellsPerChannel = 0;
    unsigned cells = 0;

    /// The cell of a sample within its own channel.
    template <class F>
    __device__ __forceinline__ unsigned cellInChannel(typename F::Word bits) const {
        if constexpr (F::kind == LookupKind::ByValue && sizeof bits == 2) {
            return bits + bits / 256U * lookup.padding;
        } else if constexpr (F::kind == LookupKind::ByValue) {
            return sizeof bits == 1 ? bits : lesser<unsigned>(bits, lookup.values - 1);
        } else if constexpr (F::kind == LookupKind::Table) {
            return hints.as<const std::uint16_t>()[bits];
        } else {
            return kernels::slotOf<F::kind>(lookup, starts.as<const KeyFor<typename F::Word>>(), hints, bits);
        }
    }

    /// The same for a whole vector, with one branch for all samples that need care.
    template <class F>
    __device__ __forceinline__ void cellsInChannel(const Vector<typename F::Word>& vector,
                                                   unsigned (&found)[perVector<typename F::Word>]) const {
        using Word = typename F::Word;
        unsigned allSure = 1;
        const auto findAll = [&](auto find) {
#pragma unroll
            for (const unsigned i : upTo(perVector<Word>)) {
                const QuickSlot quick = find(i);
                found[i] = quick.slot;
                allSure &= quick.sure;
            }
        };
        const auto findEach = [&](unsigned i) { return QuickSlot{cellInChannel<F>(vector[i]), 1}; };
        if constexpr (F::kind == LookupKind::Even) {
            lookup.encoding.isFloat() ? findAll([&](unsigned i) { return evenSlotOf<true>(lookup, vector[i]); })
                                      : findAll([&](unsigned i) { return evenSlotOf<false>(lookup, vector[i]); });
        } else if constexpr (F::kind == LookupKind::Search && sizeof(Word) >= 4) {
            KeyFor<Word> keys[perVector<Word>];
            BinSearch searches[perVector<Word>];
            searchTogether(vector, keys, searches);
            findAll([&](unsigned i) { return slotByKey(lookup, keys[i], searches[i].bin); });
        } else if constexpr (hasQuickSlot<F::kind> && (F::kind != LookupKind::Guess || sizeof(Word) >= 4)) {
            findAll([&](unsigned i) { return quickSlotOf<F::kind>(lookup, vector[i]); });
        } else {
            findAll(findEach); // So many samples at once would not fit in the registers.
        }
        if (allSure == 0) {
            findAll([&](unsigned i) {
                if constexpr (F::kind == LookupKind::Even ||
                              F::kind == LookupKind::Search) { // Only NaN and infinities are left.
                    const KeyFor<Word> key = lookup.encoding.keyOf(vector[i]);
                    return QuickSlot{slotByKey(lookup, key, 0).sure != 0 ? found[i] : outsideSlot(lookup, key), 1};
                } else {
                    return findEach(i);
                }
            });
        }
    }

    /// The reads of a step are all under way at once.
    template <class Word>
    __device__ __forceinline__ void searchTogether(const Vector<Word>& vector, KeyFor<Word> (&keys)[perVector<Word>],
                                                   BinSearch (&searches)[perVector<Word>]) const {
        unsigned steps = 0;
#pragma unroll
        for (const unsigned i : upTo(perVector<Word>)) {
            keys[i] = lookup.encoding.keyOf(vector[i]);
            searches[i] =
                BinSearch::from(hints[lesser<unsigned>(hintIndexOf(lookup, vector[i], keys[i]), hints.size - 1)]);
            steps |= searches[i].step;
        }
#pragma unroll 1
        for (; steps != 0; steps /= 2) {
#pragma unroll
            for (const unsigned i : upTo(perVector<Word>)) {
                searches[i].advance(lookup, starts.as<const KeyFor<Word>>(), keys[i]);
            }
        }
    }

    template <class F>
    __device__ __forceinline__ unsigned channelAt(unsigned column) const {
        if constexpr (F::channels != 0) {
            return column % F::channels;
        } else {
            return channels == 1 ? 0 : column % channels;
        }
    }

    template <class F>
    __device__ __forceinline__ unsigned cellOf(Sample<typename F::Word> sample) const {
        return channelAt<F>(sample.column) * cellsPerChannel + cellInChannel<F>(sample.bits);
    }

    /// Calls `visit` with the cell of each sample of a vector, in order.
    template <class F, class Visit>
    __device__ __forceinline__ void forEachCell(const Vector<typename F::Word>& vector, Visit visit) const {
        unsigned found[perVector<typename F::Word>];
        cellsInChannel<F>(vector, found);
        forEachChannel<F>(vector.column, cellsPerChannel, [&](unsigned i, unsigned start) { visit(start + found[i]); });
    }

    /// Calls `visit(i, channel * size)` for each sample of a vector that starts at `column`.
    template <class F, class Visit>
    __device__ __forceinline__ void forEachChannel(unsigned column, unsigned size, Visit visit) const {
        unsigned start = channelAt<F>(column) * size;
#pragma unroll
        for (const unsigned i : upTo(perVector<typename F::Word>)) {
            if constexpr (F::channels != 0) {
                // The channels repeat with a known period, so each start is worked out once a vector.
                visit(i, channelAt<F>(column + i % F::channels) * size);
            } else {
                visit(i, start);
                start = start + size == channels * size ? 0 : start + size;
            }
        }
    }

    __device__ __forceinline__ unsigned slotOfCell(unsigned cell) const {
        const unsigned channel = channels == 1 ? 0 : cell / cellsPerChannel;
        unsigned slot = cell - channel * cellsPerChannel;
        if (lookup.kind == LookupKind::ByValue && slot >= lookup.ownSlots) {
            slot = hints[slot - lookup.ownSlots];
        }
        return channel * slotsPerChannel + slot;
    }

    /// For methods that count straight into the result. They never ask for bytes by value, so a cell is its slot.
    template <class F>
    __device__ __forceinline__ unsigned slotOf(Sample<typename F::Word> sample) const {
        return channelAt<F>(sample.column) * slotsPerChannel + cellInChannel<F>(sample.bits);
    }
};

} // namespace warptally::kernels::WARPTALLY_BUILD
