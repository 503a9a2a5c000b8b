// Counters for the few places that many lanes of a warp want at once.
//
// A card merges the lanes that add one to the same word and ignore the result. Any other atomics on one word take
// turns. So each warp has a small cache of whole words, for values that would make its lanes queue: a constant, flat
// colour, a few common values, or the run of the moment.
#pragma once

#include "kernels/device/loops.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

/// An entry's tally counts for the place that is its tag. Tags change only in `adopt`, with the whole warp there, and
/// the old tally is then evicted. So the hash may change at any time: it only says which entry is looked at.
class HotPlaces {
public:
    /// A tag and a tally for each lane.
    static constexpr unsigned bytesPerThread = 8;
    static constexpr unsigned none = ~0U;

    /// They start at byte `offset` of shared memory. A barrier must follow.
    __device__ __forceinline__ HotPlaces(unsigned offset, unsigned channels)
        : m_first(unfolded(offset + warpIndex() * warpLanes * bytesPerThread)), m_channels(channels) {
        tagAt(ownEntry()) = none;
        tallyAt(ownEntry()) = 0;
    }

    /// Whether common places have been seen of late. If not, `add` is not worth its time.
    __device__ __forceinline__ bool isInUse() const { return m_looksLeft != 0; }

    /// Counts those of the places that are here, and puts `counted`, which none exceeds, in their stead. Returns
    /// whether any other is left. Every lane makes every atomic, because the card can skip one only by a branch, which
    /// costs more.
    template <unsigned Size>
    __device__ __forceinline__ bool add(unsigned (&places)[Size], unsigned counted) const {
        unsigned tags[Size];
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            tags[i] = tagAt(entryOf(places[i]));
        }
        unsigned least = counted;
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            const bool isHere = tags[i] == places[i];
            atomicAdd(&tallyAt(isHere ? entryOf(places[i]) : m_first + 4 * spareLane), 1U);
            places[i] = isHere ? counted : places[i];
            least = lesser(least, places[i]);
        }
        return least != counted;
    }

    /// All lanes call it before they add a vector's places, of which only those below `end` count. It seldom looks at
    /// them, unless it found new ones last time.
    template <unsigned Size, class Evict>
    __device__ __forceinline__ void watch(const unsigned (&places)[Size], unsigned end, Evict evict) {
        if (--m_wait == 0) {
            m_wait = adopt(places, end, evict) ? 1 : 16;
        }
    }

    /// After a barrier, one warp evicts for the whole block. Warps mostly agree on their tags, and few atomics remain.
    template <class Evict>
    __device__ __forceinline__ void finish(Evict evict) const {
        unsigned place = none;
        unsigned sum = 0;
        for (const unsigned warp : upTo(threadIdx.x < spareLane ? blockDim.x / warpLanes : 0)) {
            const unsigned entry = ownEntry() + warp * warpLanes * bytesPerThread;
            const unsigned tag = tagAt(entry);
            const unsigned tally = tallyAt(entry);
            if (tally != 0 && tag != place) {
                sum == 0 ? void() : evict(place, sum);
                place = tag;
                sum = 0;
            }
            sum += tally;
        }
        sum == 0 ? void() : evict(place, sum);
    }

private:
    static constexpr unsigned spareLane = warpLanes - 1; ///< Its entry has no tag, and takes the misses.
    static constexpr unsigned goldenRatio = 0x9e3779b9U;

    __device__ __forceinline__ static decltype(sharedMemory<unsigned>()[0]) tagAt(unsigned entry) {
        return sharedMemory<std::byte>().as<unsigned>(entry)[0];
    }
    __device__ __forceinline__ static decltype(sharedMemory<unsigned>()[0]) tallyAt(unsigned entry) {
        return sharedMemory<std::byte>().as<unsigned>(entry)[warpLanes];
    }

    /// Entries are in bytes, and each has its own bank.
    __device__ __forceinline__ unsigned ownEntry() const {
        return m_first + 4 * laneIndex();
    }
    __device__ __forceinline__ unsigned entryOf(unsigned place) const {
        return unfolded(m_first + 4 * unfolded(place * m_hash >> 27));
    }

    /// Takes in each place that two lanes some way apart both have. Returns whether that changed anything.
    template <unsigned Size, class Evict>
    __device__ __forceinline__ bool adopt(const unsigned (&places)[Size], unsigned end, Evict evict) {
        const unsigned apart = m_channels <= 3 ? 6 : m_channels == 4 ? 8 : m_channels; // In the same channel.
        const unsigned held = tagAt(ownEntry());
        unsigned wanted = none;
        bool clashes = false;
        m_looksLeft -= m_looksLeft != 0 ? 1 : 0;
#pragma unroll
        for (const unsigned i : upTo(lesser(Size, 4U))) {
            if (i == 0 || (i < m_channels && m_channels != 3)) { // Three channels come first in turns, lane by lane.
                const bool isTwin = __shfl_down_sync(allLanes, places[i], apart) == places[i];
                unsigned twins = __ballot_sync(allLanes, isTwin && laneIndex() + apart < warpLanes && places[i] < end);
                while (twins != 0) {
                    const unsigned place = __shfl_sync(allLanes, places[i], warpLanes - 1 - __clz(twins));
                    twins &= __ballot_sync(allLanes, places[i] != place);
                    const bool isMine = entryOf(place) == ownEntry();
                    clashes = clashes || (isMine && (wanted != none || laneIndex() == spareLane));
                    wanted = isMine && laneIndex() != spareLane ? place : wanted;
                    m_looksLeft = 8;
                }
            }
        }
        const bool changes = wanted != none && wanted != held;
        __syncwarp(); // Every lane's counts are in before a tally is read.
        if (changes) {
            const unsigned tally = tallyAt(ownEntry());
            tally == 0 ? void() : evict(held, tally);
            tagAt(ownEntry()) = wanted;
            tallyAt(ownEntry()) = 0;
        }
        __syncwarp(); // And the new tags, before one is looked at.
        m_hash *= __any_sync(allLanes, clashes) ? goldenRatio : 1;
        return __any_sync(allLanes, changes || clashes);
    }

    unsigned m_first;
    unsigned m_channels;
    unsigned m_hash = goldenRatio;
    unsigned m_wait = 1;
    unsigned m_looksLeft = 0;
};

} // namespace warptally::kernels::WARPTALLY_BUILD
