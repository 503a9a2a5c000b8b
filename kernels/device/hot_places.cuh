// What a warp does about lanes that want the same counter.
//
// A card merges the lanes that add one to the same word and ignore the result. Any other atomics on one word take
// turns. So now and then a warp looks at its samples, and picks the way to count the next ones.
#pragma once

#include "kernels/device/block_scan.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {

enum class Crowding : unsigned {
    OneValue,  ///< At most one place is common. Each lane counts it in a register.
    FewValues, ///< Several are, as in flat colour. They have whole words, in a small cache of the warp's own.
    Runs,      ///< The common places change all the time. Of neighbours with equal vectors, one counts for all.
};

/// An entry's tally counts for the place that is its tag. Tags change only in `look`, with the whole warp there, and
/// the old tally is then evicted. So the hash may change at any time: it only says which entry is tried.
class HotPlaces {
public:
    /// A tag and a tally for each lane.
    static constexpr unsigned bytesPerThread = 8;

    /// They start at byte `offset` of shared memory. A barrier must follow.
    __device__ __forceinline__ HotPlaces(unsigned offset, unsigned channels)
        : m_first(unfolded(offset + warpIndex() * warpLanes * bytesPerThread)), m_channels(channels) {
        tagAt(ownEntry()) = laneIndex() == 0 ? m_held : none;
        tallyAt(ownEntry()) = 0;
    }

    /// All lanes call it before they count a vector's places, of which only those below `end` count.
    template <unsigned Size, class Evict>
    __device__ __forceinline__ Crowding watch(const unsigned (&places)[Size], unsigned end, Evict evict) {
        if (m_state -= Tick; m_state < Tick) {
            look(places, end, evict);
        }
        return static_cast<Crowding>(m_state % Clashed);
    }

    // These three count some of the places, or leave them to another lane, and put `counted` in their stead.

    template <unsigned Size>
    __device__ __forceinline__ void countHeld(unsigned (&places)[Size], unsigned counted) {
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            if (places[i] == m_held) {
                m_heldCount += 1;
                places[i] = counted;
            }
        }
    }

    /// Returns whether any other is left. None exceeds `counted`. Every lane makes every atomic, because the card can
    /// skip one only by a branch, which costs more.
    template <unsigned Size>
    __device__ __forceinline__ bool countCached(unsigned (&places)[Size], unsigned counted) {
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
        const bool missed = __any_sync(allLanes, least != counted);
        m_state = missed && (m_state & AllCached) != 0 ? m_state % Tick + Tick : m_state; // A run has ended.
        return missed;
    }

    /// Returns how many times each of the lane's places counts.
    template <unsigned InVector, unsigned Size>
    __device__ __forceinline__ unsigned foldRuns(unsigned (&places)[Size], unsigned counted) const {
        const unsigned onward = followers<InVector>(places) >> laneIndex();
        const unsigned peers = periodOf<InVector>() == 1 ? ~0U : periodOf<InVector>() == 2 ? 0x55555555U : 0x49249249U;
        const unsigned breaks = ~onward & peers & ~1U;
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            places[i] = onward % 2 != 0 ? counted : places[i];
        }
        return onward % 2 != 0 ? 1 : __popc(peers & ((breaks & (0 - breaks)) - 1));
    }

    /// All threads call it. One warp evicts for the whole block: warps mostly agree on their tags, and few atomics
    /// remain.
    template <class Evict>
    __device__ __forceinline__ void finish(Evict evict) {
        release();
        __syncthreads(); // Every tally and counter is complete before it is read.
        unsigned place = none;
        unsigned sum = 0;
#pragma unroll 8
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
    enum State : unsigned { Clashed = 4, Unsettled = 8, AllCached = 16, Tick = 32 };
    static constexpr unsigned none = ~0U;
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

    /// From a lane to the next whose vector starts with the same channel, for up to four of them.
    template <unsigned InVector>
    __device__ __forceinline__ unsigned periodOf() const {
        return m_channels == 3 ? 3 : m_channels > InVector ? 2 : 1;
    }

    /// The lanes that have the same places as the one a period before.
    template <unsigned InVector, unsigned Size>
    __device__ __forceinline__ unsigned followers(const unsigned (&places)[Size]) const {
        unsigned differences = 0;
#pragma unroll
        for (const unsigned i : upTo(Size)) {
            differences |= __shfl_up_sync(allLanes, places[i], periodOf<InVector>()) ^ places[i];
        }
        return __ballot_sync(allLanes, differences == 0 && laneIndex() >= periodOf<InVector>());
    }

    /// Moves the registers' counts to the tally whose tag the held place is.
    __device__ __forceinline__ void release() {
        if (m_held != none && __any_sync(allLanes, m_heldCount != 0)) {
            const unsigned sum = __shfl_sync(allLanes, sumUpToLane(static_cast<unsigned>(m_heldCount)), warpLanes - 1);
            if (entryOf(m_held) == ownEntry()) {
                atomicAdd(&tallyAt(ownEntry()), sum);
            }
        }
        m_heldCount = 0;
    }

    /// Takes each place that two lanes some way apart both have into the cache, and chooses by how common those are.
    template <unsigned Size, class Evict>
    __device__ __forceinline__ void look(const unsigned (&places)[Size], unsigned end, Evict evict) {
        constexpr int crowd = 5; // Fewer lanes on one word cost no more than the banks do anyway.
        const unsigned apart = m_channels <= 3 ? 6 : m_channels == 4 ? 8 : m_channels; // In the same channel.
        release();
        m_hash *= (m_state & Clashed) != 0 ? goldenRatio : 1;
        unsigned wanted = none;
        unsigned wanting = 0;
        unsigned crowds = 0;
#pragma unroll
        for (const unsigned i : upTo(lesser(Size, 4U))) {
            if (i == 0 || (i < m_channels && m_channels != 3)) { // Three channels come first in turns, lane by lane.
                const bool isTwin = __shfl_down_sync(allLanes, places[i], apart) == places[i];
                unsigned twins = __ballot_sync(allLanes, isTwin && laneIndex() + apart < warpLanes && places[i] < end);
                while (twins != 0) {
                    const unsigned place = __shfl_sync(allLanes, places[i], warpLanes - 1 - __clz(twins));
                    const unsigned alike = __ballot_sync(allLanes, places[i] == place);
                    twins &= ~alike;
                    crowds += __popc(alike) >= crowd ? 1 : 0;
                    m_held = __popc(alike) >= crowd ? place : m_held;
                    wanting += entryOf(place) == ownEntry() ? 1 : 0;
                    wanted = entryOf(place) == ownEntry() && laneIndex() != spareLane ? place : wanted;
                }
            }
        }
        const unsigned tag = tagAt(ownEntry());
        const bool changes = wanted != none && wanted != tag;
        __syncwarp(); // Every lane's counts are in before a tally is read.
        if (changes) {
            const unsigned tally = tallyAt(ownEntry());
            tally == 0 ? void() : evict(tag, tally);
            tagAt(ownEntry()) = wanted;
            tallyAt(ownEntry()) = 0;
        }
        __syncwarp(); // And the new tags, before one is looked at.
        const bool clashed = __any_sync(allLanes, wanting > (laneIndex() == spareLane ? 0 : 1));
        const bool unsettled = crowds != 0 && (clashed || __any_sync(allLanes, changes));
        m_held = m_held != none && tagAt(entryOf(m_held)) == m_held ? m_held : none;
        const bool allCached = !__any_sync(allLanes, tagAt(entryOf(places[0])) != places[0] ||
                                                         tagAt(entryOf(places[Size - 1])) != places[Size - 1]);
        const Crowding crowding = unsettled && (m_state & Unsettled) != 0 && __popc(followers<Size>(places)) >= 16
                                      ? Crowding::Runs
                                  : crowds > 1 || allCached ? Crowding::FewValues
                                                            : Crowding::OneValue;
        m_state = static_cast<unsigned>(crowding) + (clashed ? Clashed : 0U) + (unsettled ? Unsettled : 0U) +
                  (allCached ? AllCached : 0U) + Tick * (unsettled && crowding != Crowding::Runs ? 1 : 32);
    }

    unsigned m_first;
    unsigned m_channels;
    unsigned m_hash = goldenRatio;
    unsigned m_held = 0;   ///< Until a crowd shows. Zero is the commonest value in most data.
    float m_heldCount = 0; ///< Exact, being small. The pipe for floats has time to spare.
    /// The crowding, what the last look found, and a tick for each vector until the next. The kernel has no register to
    /// spare for each.
    unsigned m_state = Tick;
};

} // namespace warptally::kernels::WARPTALLY_BUILD
