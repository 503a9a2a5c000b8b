// One pass of the search for percentiles over one channel, on the CPU: it counts brackets of keys in finer cells.
#pragma once

#include "engine/inspect/profile.h"

#include <bit>
#include <map>

namespace warptally {

/// What was seen of one bracket: its keys themselves where they are few, and otherwise counts by cell.
struct BracketCounts {
    std::vector<std::uint64_t> words;
    std::uint64_t lowest = ~std::uint64_t{0};
    std::uint64_t highest = 0;
};

class BracketPass {
public:
    /// `all` spans the channel's finite keys, and the `open` brackets are in order. The first pass has no bracket but
    /// `all`, and also finds the tails.
    BracketPass(SampleType type, KeyRange all, std::vector<RankBracket> open, bool isFirst, std::uint64_t cells,
                unsigned threads);

    /// Calls with different `thread` numbers may run at once.
    void look(const SampleView& run, unsigned channel, unsigned thread);

    /// Whether its samples are so few that their keys are collected and sorted.
    bool isSorted(const RankBracket& bracket) const { return bracket.count <= m_cells; }
    /// From a key's distance to the first of `keys`, to its cell.
    unsigned shiftFor(const KeyRange& keys) const {
        return static_cast<unsigned>(std::bit_width((keys.last - keys.first) / m_cells));
    }

    /// What all threads saw of an open bracket: its keys in order, or else the running sums of its cells.
    BracketCounts together(std::size_t which) const;
    /// Of the first pass: a profile with only its tails and its step.
    Profile tails() const;

private:
    /// Finds a Tail from each key's distance to that end.
    struct TailTracker {
        Tail tail;
        std::uint64_t nearest = ~std::uint64_t{0};

        void see(std::uint64_t distance, std::uint64_t times = 1);
        void add(const TailTracker& other);
    };

    /// One thread's part of a BracketCounts. Its counters are narrow, so that many threads can each afford fine cells.
    struct Share {
        BracketCounts seen; ///< Without the counts.
        std::vector<std::uint16_t> low;
        std::map<std::size_t, std::uint64_t> carries; ///< By cell, how often `low` has wrapped.
    };

    struct ThreadState {
        std::vector<Share> brackets;
        TailTracker bottom;
        TailTracker top;
        std::uint64_t step = 0;
    };

    template <class Key>
    struct Block;

    /// Where each key has a cell, the tails can be read from the counts.
    bool isExactAtOnce() const { return shiftFor(m_all) == 0 && !isSorted(m_open.front()); }

    template <class Word>
    void lookAtWords(const SampleView& run, unsigned channel, ThreadState& state) const;
    template <class Word, class Key>
    void findDistances(const SampleView& run, unsigned channel, Block<Key>& block) const;
    template <class Key>
    void watchTails(const Block<Key>& block, ThreadState& state) const;
    template <class Key>
    void countFirst(const Block<Key>& block, ThreadState& state) const;
    template <class Key>
    void pickWanted(Block<Key>& block, ThreadState& state) const;
    void record(ThreadState& state, std::uint64_t key) const;
    void readTails(const std::vector<std::uint64_t>& upTo, ThreadState& state) const;

    SampleType m_type;
    KeyRange m_all;
    std::vector<RankBracket> m_open;
    bool m_first;
    std::uint64_t m_cells;
    std::vector<std::uint8_t> m_wanted; ///< Over all keys: most samples are in no bracket, which this tells at once.
    std::vector<ThreadState> m_threads;
};

} // namespace warptally
