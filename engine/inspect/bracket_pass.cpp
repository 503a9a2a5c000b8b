#include "engine/inspect/bracket_pass.h"

#include "engine/cpu/simd.h"

#include <numeric>
#include <utility>

namespace warptally {

/// Keys, as distances from the lowest. Those that do not count have the cell past the last.
template <class Key>
struct BracketPass::Block {
    static constexpr std::size_t most = 1024;

    std::size_t size;
    std::array<Key, most> distances;
    std::array<std::uint32_t, most> cells;
};

inline void BracketPass::TailTracker::see(std::uint64_t distance, std::uint64_t times) {
    if (distance == 0) {
        tail.outer += times;
    } else if (distance <= nearest) {
        tail.inner = (distance == nearest ? tail.inner : 0) + times;
        nearest = distance;
    }
}

void BracketPass::TailTracker::add(const TailTracker& other) {
    see(0, other.tail.outer);
    see(other.nearest, other.tail.inner);
}

BracketPass::BracketPass(SampleType type, KeyRange all, std::vector<RankBracket> open, bool isFirst,
                         std::uint64_t cells, unsigned threads)
    : m_type(type), m_all(all), m_open(std::move(open)), m_first(isFirst), m_cells(cells), m_wanted(cells + 1),
      m_threads(threads, ThreadState{std::vector<Share>(m_open.size()), {}, {}}) {
    const unsigned shift = shiftFor(m_all);
    for (const RankBracket& bracket : m_open) {
        std::fill(&m_wanted[(bracket.keys.first - m_all.first) >> shift],
                  &m_wanted[(bracket.keys.last - m_all.first) >> shift] + 1, 1);
    }
}

template <class Word, class Key>
void BracketPass::findDistances(const SampleView& run, unsigned channel, Block<Key>& block) const {
    const kernels::Encoding encoding = encodingOf(m_type);
    const auto first = static_cast<Key>(m_all.first);
    const auto span = static_cast<Key>(m_all.last - m_all.first);
    const unsigned shift = shiftFor(m_all);
    const auto none = static_cast<std::uint32_t>(m_cells);
    const std::size_t size = block.size = run.width;
    const std::byte* const data = run.data + channel * sizeof(Word);
    const auto find = [&](auto channels) {
        for (std::size_t i = 0; i < size; ++i) {
            const Key distance = encoding.rankOf(wordAt<Word>(data, i * channels)) - first;
            block.distances[i] = distance;
            block.cells[i] = distance <= span ? static_cast<std::uint32_t>(distance >> shift) : none;
        }
    };
    run.channels == 1 ? find(std::integral_constant<std::size_t, 1>()) : find(std::size_t{run.channels});
    if (const kernels::Skipped skipped = skippedIn(run); run.flags != nullptr) {
        for (std::size_t i = 0; i < size; ++i) {
            block.cells[i] = run.flags[i * run.channels + channel] == 0 ? block.cells[i] : none;
        }
    } else if (skipped.exists) {
        const auto distance = static_cast<Key>(skipped.rank - first);
        for (std::size_t i = 0; i < size; ++i) {
            block.cells[i] = block.distances[i] != distance ? block.cells[i] : none;
        }
    }
}

/// Few blocks come as near to an end as any before, and only those are looked at again.
template <class Key>
void BracketPass::watchTails(const Block<Key>& block, ThreadState& state) const {
    const auto span = static_cast<Key>(m_all.last - m_all.first);
    const auto none = static_cast<std::uint32_t>(m_cells);
    // It takes in the samples that do not count as well. With a test for them, GCC 12 would not vectorise it.
    Key fromBottom = ~Key{0};
    Key fromTop = ~Key{0};
    for (std::size_t i = 0; i < block.size; ++i) {
        fromBottom = std::min<Key>(fromBottom, block.distances[i]);
        fromTop = std::min<Key>(fromTop, span - block.distances[i]);
    }
    if (fromBottom <= state.bottom.nearest || fromTop <= state.top.nearest) {
        for (std::size_t i = 0; i < block.size; ++i) {
            if (block.cells[i] != none) {
                state.bottom.see(block.distances[i]);
                state.top.see(span - block.distances[i]);
            }
        }
    }
    for (std::size_t i = 0; i < block.size && !isFloat(m_type) && state.step != 1; ++i) {
        if (block.cells[i] != none && (state.step == 0 || block.distances[i] % state.step != 0)) {
            state.step = std::gcd<std::uint64_t>(state.step, block.distances[i]);
        }
    }
}

/// The first pass has one bracket.
template <class Key>
void BracketPass::countFirst(const Block<Key>& block, ThreadState& state) const {
    auto& [seen, low, carries] = state.brackets.front();
    seen.lowest = m_all.first;
    seen.highest = m_all.last;
    if (isSorted(m_open.front())) {
        for (std::size_t i = 0; i < block.size; ++i) {
            if (block.cells[i] != m_cells) {
                seen.words.push_back(m_all.first + block.distances[i]);
            }
        }
        return;
    }
    low.resize(m_cells + 1);
    std::uint16_t* const counts = low.data();
    const std::size_t size = block.size;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < size; ++i) {
        if (++counts[block.cells[i]] == 0) [[unlikely]] {
            ++carries[block.cells[i]];
        }
    }
}

inline void BracketPass::record(ThreadState& state, std::uint64_t key) const {
    const auto bracket =
        std::ranges::partition_point(m_open, [key](const RankBracket& each) { return each.keys.last < key; });
    if (bracket == m_open.end() || key < bracket->keys.first) {
        return;
    }
    auto& [seen, low, carries] = state.brackets[bracket - m_open.begin()];
    seen.lowest = std::min(seen.lowest, key);
    seen.highest = std::max(seen.highest, key);
    if (isSorted(*bracket)) {
        seen.words.push_back(key);
    } else {
        low.resize(m_cells);
        if (const std::size_t cell = (key - bracket->keys.first) >> shiftFor(bracket->keys); ++low[cell] == 0) {
            ++carries[cell];
        }
    }
}

template <class Key>
void BracketPass::pickWanted(Block<Key>& block, ThreadState& state) const {
    constexpr std::size_t group = 8;
    const std::uint8_t* const wanted = m_wanted.data();
    std::fill(&block.cells[0] + block.size, &block.cells[0] + roundUp(block.size, group), m_cells);
    for (std::size_t first = 0; first < block.size; first += group) {
        unsigned hits = 0;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < group; ++i) {
            hits = 2 * hits + wanted[block.cells[first + group - 1 - i]];
        }
        for (; hits != 0; hits &= hits - 1) {
            record(state, m_all.first + block.distances[first + std::countr_zero(hits)]);
        }
    }
}

/// Vector instructions find the keys and cells of a block, and a scalar loop counts or picks them.
template <class Word>
void BracketPass::lookAtWords(const SampleView& run, unsigned channel, ThreadState& state) const {
    Block<kernels::KeyFor<Word>> block;
    const Simd simd = bestSimd();
    for (std::uint64_t first = 0; first < run.width && !m_open.empty(); first += block.size) {
        const SampleView part = run.run(first, block.distances.size());
        withSimd(simd, [&] {
            findDistances<Word>(part, channel, block);
            if (m_first && !isExactAtOnce()) {
                watchTails(block, state);
            }
        });
        m_first ? countFirst(block, state) : pickWanted(block, state);
    }
}

void BracketPass::look(const SampleView& run, unsigned channel, unsigned thread) {
    kernels::withWord(bytesOf(m_type),
                      [&, this]<class Word>(Word) { this->lookAtWords<Word>(run, channel, m_threads[thread]); });
}

BracketCounts BracketPass::together(std::size_t which) const {
    const bool sorted = isSorted(m_open[which]);
    BracketCounts all{std::vector<std::uint64_t>(sorted ? 0 : m_cells + 1)};
    for (const ThreadState& state : m_threads) {
        const auto& [seen, low, carries] = state.brackets[which];
        all.lowest = std::min(all.lowest, seen.lowest);
        all.highest = std::max(all.highest, seen.highest);
        all.words.insert(all.words.end(), seen.words.begin(), seen.words.end());
        std::transform(low.begin(), low.end(), all.words.begin(), all.words.begin(), std::plus());
        for (const auto& [cell, times] : carries) {
            all.words[cell] += times << 16;
        }
    }
    if (sorted) {
        std::ranges::sort(all.words);
    } else {
        all.words.pop_back(); // The samples that do not count.
        std::partial_sum(all.words.begin(), all.words.end(), all.words.begin());
    }
    return all;
}

void BracketPass::readTails(const std::vector<std::uint64_t>& upTo, ThreadState& state) const {
    for (std::uint64_t distance = 0; distance <= m_all.last - m_all.first; ++distance) {
        if (const std::uint64_t count = upTo[distance] - (distance == 0 ? 0 : upTo[distance - 1]); count != 0) {
            state.bottom.see(distance, count);
            state.top.see(m_all.last - m_all.first - distance, count);
            state.step = std::gcd(state.step, distance);
        }
    }
}

Profile BracketPass::tails() const {
    ThreadState all;
    if (!m_open.empty() && isExactAtOnce()) {
        readTails(together(0).words, all);
    }
    for (const ThreadState& state : m_threads) {
        all.bottom.add(state.bottom);
        all.top.add(state.top);
        all.step = std::gcd(all.step, state.step);
    }
    Profile profile{{}, all.bottom.tail, all.top.tail, isFloat(m_type) ? 0 : all.step};
    profile.bottom.innerValue = valueOfKey(m_type, m_all.first + all.bottom.nearest);
    profile.top.innerValue = valueOfKey(m_type, m_all.last - all.top.nearest);
    return profile;
}

} // namespace warptally
