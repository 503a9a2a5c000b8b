// Exact percentiles of data that is too large to sort. Each wanted rank has a bracket of keys that holds it. A pass
// counts each bracket in finer cells and keeps the right one, until a bracket has so few samples that they are sorted.
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/cpu/simd.h"
#include "engine/dataset/read_cache.h"
#include "engine/inspect/profile.h"
#include "engine/inspect/value_selection.h"

#include <bit>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <utility>

namespace warptally {
namespace {

/// What one thread has seen of one bracket: its keys themselves where they are few, and otherwise counts by cell.
struct BracketCounts {
    std::vector<std::uint64_t> words;
    std::uint64_t lowest = ~std::uint64_t{0};
    std::uint64_t highest = 0;
};

/// Finds a Tail from each key's distance to that end.
struct TailTracker {
    Tail tail;
    std::uint64_t nearest = ~std::uint64_t{0};

    void see(std::uint64_t distance, std::uint64_t times = 1) {
        if (distance == 0) {
            tail.outer += times;
        } else if (distance <= nearest) {
            tail.inner = (distance == nearest ? tail.inner : 0) + times;
            nearest = distance;
        }
    }

    void add(const TailTracker& other) {
        see(0, other.tail.outer);
        see(other.nearest, other.tail.inner);
    }
};

/// Keys, as distances from the lowest. Those that do not count have the cell past the last.
template <class Key>
struct Block {
    static constexpr std::size_t most = 1024;

    std::size_t size;
    std::array<Key, most> distances;
    std::array<std::uint32_t, most> cells;
};

struct ThreadState {
    std::vector<BracketCounts> brackets;
    TailTracker bottom;
    TailTracker top;
    std::uint64_t step = 0;
};

unsigned shiftFor(const KeyRange& keys, std::uint64_t cells) {
    return static_cast<unsigned>(std::bit_width((keys.last - keys.first) / cells));
}

class RankSearch {
public:
    RankSearch(SampleType type, const Summary& summary) : m_type(type), m_samples(summary.finite) {
        if (!summary.min || !summary.max) {
            return;
        }
        m_all = {keysOf(type, summary.min->value).last, keysOf(type, summary.max->value).last};
        for (const unsigned perMille : perMilles) {
            const RankedPlace place(perMille, m_samples);
            m_byRank[place.rank] = m_byRank[place.nextRank()] = {m_all, 0, m_samples};
        }
    }

    /// Returns the number of brackets that are still open.
    std::size_t gather() {
        m_open.clear();
        for (const auto& [rank, bracket] : m_byRank) {
            if (bracket.keys.first != bracket.keys.last && (m_open.empty() || m_open.back().keys != bracket.keys)) {
                m_open.push_back(bracket);
            }
        }
        return m_open.size();
    }

    void begin(std::uint64_t cells, unsigned threads) {
        m_cells = cells;
        m_threads.assign(threads, {std::vector<BracketCounts>(m_open.size()), {}, {}});
        m_wanted.assign(cells + 1, 0);
        const unsigned shift = shiftFor(m_all, cells);
        for (const RankBracket& bracket : m_open) {
            std::fill(&m_wanted[(bracket.keys.first - m_all.first) >> shift],
                      &m_wanted[(bracket.keys.last - m_all.first) >> shift] + 1, 1);
        }
    }

    /// Vector instructions find the keys and cells of a block, and a scalar loop counts or picks them.
    template <class Word>
    void look(const SampleView& run, unsigned channel, unsigned thread) {
        using Key = kernels::KeyFor<Word>;
        Block<Key> block;
        const Simd simd = bestSimd();
        for (std::uint64_t first = 0; first < run.width && !m_open.empty(); first += block.size) {
            const SampleView part = run.run(first, block.distances.size());
            withSimd(simd, [&] {
                findDistances<Word>(part, channel, block);
                m_first && !isExactAtOnce() ? watchTails(block, m_threads[thread]) : void();
            });
            m_first ? countFirst(block, m_threads[thread]) : pickWanted(block, m_threads[thread]);
        }
    }

    /// Returns false where the samples are not those that were counted.
    bool narrow() {
        for (std::size_t which = 0; which < m_open.size(); ++which) {
            const BracketCounts seen = together(which);
            if (!narrow(m_open[which], seen)) {
                return false;
            }
            m_first&& isExactAtOnce() ? readTails(seen.words, m_threads.front()) : void();
        }
        if (std::exchange(m_first, false)) {
            ThreadState& all = m_threads.front();
            for (const ThreadState& other : std::span(m_threads).subspan(1)) {
                all.bottom.add(other.bottom);
                all.top.add(other.top);
                all.step = std::gcd(all.step, other.step);
            }
            m_profile = {{}, all.bottom.tail, all.top.tail, isFloat(m_type) ? 0 : all.step};
            m_profile.bottom.innerValue = valueOfKey(m_type, m_all.first + all.bottom.nearest);
            m_profile.top.innerValue = valueOfKey(m_type, m_all.last - all.top.nearest);
        }
        m_threads = {};
        return true;
    }

    Profile profile() const {
        Profile result = m_profile;
        for (std::size_t i = 0; i < perMilles.size() && !m_byRank.empty(); ++i) {
            const RankedPlace place(perMilles.at(i), m_samples);
            result.percentiles.push_back(place.between(valueOfRank(place.rank), valueOfRank(place.nextRank())));
        }
        const auto see = [&](std::uint64_t key, std::uint64_t count) {
            result.peak =
                count > result.peak.count ? ValueTable::Occurrence{valueOfKey(m_type, key), count} : result.peak;
        };
        see(m_all.first, result.bottom.outer);
        for (const auto& [rank, bracket] : m_byRank) {
            see(bracket.keys.first, bracket.keys.first == bracket.keys.last ? bracket.count : 0);
        }
        see(m_all.last, result.top.outer);
        return result;
    }

private:
    Value valueOfRank(std::uint64_t rank) const {
        const RankBracket& bracket = m_byRank.at(rank);
        return std::lerp(valueOfKey(m_type, bracket.keys.first), valueOfKey(m_type, bracket.keys.last),
                         (static_cast<Value>(rank - bracket.before) + 0.5L) / bracket.count);
    }

    bool isSorted(const RankBracket& bracket) const { return bracket.count <= m_cells; }

    /// Where each key has a cell, the tails can be read from the counts.
    bool isExactAtOnce() const { return shiftFor(m_all, m_cells) == 0 && !isSorted(m_open.front()); }

    template <class Word, class Key>
    void findDistances(const SampleView& run, unsigned channel, Block<Key>& block) const {
        const kernels::Encoding encoding = encodingOf(m_type);
        const auto first = static_cast<Key>(m_all.first);
        const auto span = static_cast<Key>(m_all.last - m_all.first);
        const unsigned shift = shiftFor(m_all, m_cells);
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
    void watchTails(const Block<Key>& block, ThreadState& state) const {
        const auto span = static_cast<Key>(m_all.last - m_all.first);
        const auto none = static_cast<std::uint32_t>(m_cells);
        Key least = ~Key{0};
        Key most = 0;
        for (std::size_t i = 0; i < block.size; ++i) {
            const Key counts = block.cells[i] != none ? ~Key{0} : 0;
            least = std::min<Key>(least, block.distances[i] | ~counts);
            most = std::max<Key>(most, block.distances[i] & counts);
        }
        if (least <= state.bottom.nearest || span - most <= state.top.nearest) {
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
    void countFirst(const Block<Key>& block, ThreadState& state) const {
        BracketCounts& seen = state.brackets.front();
        seen.lowest = m_all.first;
        seen.highest = m_all.last;
        if (isSorted(m_open.front())) {
            for (std::size_t i = 0; i < block.size; ++i) {
                block.cells[i] != m_cells ? seen.words.push_back(m_all.first + block.distances[i]) : void();
            }
            return;
        }
        seen.words.resize(m_cells + 1);
        std::uint64_t* const counts = seen.words.data();
        const std::size_t size = block.size;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < size; ++i) {
            ++counts[block.cells[i]];
        }
    }

    template <class Key>
    void pickWanted(Block<Key>& block, ThreadState& state) const {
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

    void readTails(const std::vector<std::uint64_t>& upTo, ThreadState& state) const {
        for (std::uint64_t distance = 0; distance <= m_all.last - m_all.first; ++distance) {
            if (const std::uint64_t count = upTo[distance] - (distance == 0 ? 0 : upTo[distance - 1]); count != 0) {
                state.bottom.see(distance, count);
                state.top.see(m_all.last - m_all.first - distance, count);
                state.step = std::gcd(state.step, distance);
            }
        }
    }

    void record(ThreadState& state, std::uint64_t key) const {
        const auto bracket =
            std::ranges::partition_point(m_open, [key](const RankBracket& each) { return each.keys.last < key; });
        if (bracket == m_open.end() || key < bracket->keys.first) {
            return;
        }
        BracketCounts& seen = state.brackets[bracket - m_open.begin()];
        seen.lowest = std::min(seen.lowest, key);
        seen.highest = std::max(seen.highest, key);
        if (isSorted(*bracket)) {
            seen.words.push_back(key);
        } else {
            seen.words.resize(m_cells);
            ++seen.words[(key - bracket->keys.first) >> shiftFor(bracket->keys, m_cells)];
        }
    }

    BracketCounts together(std::size_t which) const {
        const bool sorted = isSorted(m_open[which]);
        BracketCounts all{std::vector<std::uint64_t>(sorted ? 0 : m_cells)};
        for (const ThreadState& state : m_threads) {
            const BracketCounts& seen = state.brackets[which];
            all.lowest = std::min(all.lowest, seen.lowest);
            all.highest = std::max(all.highest, seen.highest);
            if (sorted) {
                all.words.insert(all.words.end(), seen.words.begin(), seen.words.end());
            } else {
                std::ranges::transform(seen.words, all.words, all.words.begin(), std::plus());
            }
        }
        sorted ? std::sort(all.words.begin(), all.words.end())
               : void(std::partial_sum(all.words.begin(), all.words.end(), all.words.begin()));
        return all;
    }

    bool narrow(const RankBracket& old, const BracketCounts& seen) {
        const std::vector<std::uint64_t>& words = seen.words;
        if ((isSorted(old) ? words.size() : words.back()) != old.count) {
            return false;
        }
        const unsigned shift = shiftFor(old.keys, m_cells);
        for (auto& [rank, bracket] : m_byRank) {
            if (bracket.keys != old.keys) {
                continue;
            }
            const std::uint64_t within = rank - old.before;
            if (isSorted(old)) {
                const auto [first, end] = std::equal_range(words.begin(), words.end(), words[within]);
                bracket = {{*first, *first}, rank, static_cast<std::uint64_t>(end - first)};
                continue;
            }
            const auto cell = static_cast<std::uint64_t>(std::ranges::upper_bound(words, within) - words.begin());
            const std::uint64_t earlier = cell == 0 ? 0 : words[cell - 1];
            const std::uint64_t first = old.keys.first + (cell << shift);
            const std::uint64_t last = first + std::min((std::uint64_t{1} << shift) - 1, seen.highest - first);
            bracket = {{std::max(first, seen.lowest), last}, old.before + earlier, words[cell] - earlier};
        }
        return true;
    }

    SampleType m_type;
    std::uint64_t m_samples;
    KeyRange m_all;
    std::map<std::uint64_t, RankBracket> m_byRank;
    Profile m_profile;
    bool m_first = true;
    // Of the pass that is under way:
    std::vector<RankBracket> m_open;
    std::uint64_t m_cells = 0;
    std::vector<std::uint8_t> m_wanted; ///< Over all keys: most samples are in no bracket, which this tells at once.
    std::vector<ThreadState> m_threads;
};

void passOver(Dataset& dataset, std::vector<RankSearch>& searches, std::size_t brackets, const std::stop_token& stop) {
    // Threads share out the pixels where channels are few, and the channels where they are many.
    constexpr std::uint64_t allCells = 4 << 20;
    const bool byChannel = searches.size() >= 4 * std::size_t{workerCount()};
    const unsigned threads = byChannel ? 1 : workerCount();
    const std::uint64_t cells = std::clamp<std::uint64_t>(std::bit_floor(allCells / (brackets * threads)), 16, 65536);
    for (RankSearch& search : searches) {
        search.begin(std::min(cells, std::bit_ceil(dataset.info().pixels + 16)), threads);
    }
    const auto look =
        kernels::withWord(bytesOf(dataset.info().type), []<class Word>(Word) { return &RankSearch::look<Word>; });
    const DatasetInfo& info = dataset.info();
    const std::uint64_t piece = divideUp(256 << 10, info.pixelBytes());
    const auto lookAtAll = [&](const SampleView& run, unsigned worker) {
        for (unsigned channel = 0; channel < run.channels; ++channel) {
            (searches[channel].*look)(run, channel, worker);
        }
    };
    if (dataset.readsAnywhere() && !byChannel) {
        // Each thread reads its own pieces, which are then in its cache.
        std::deque<ReadBuffer> buffers;
        std::generate_n(std::back_inserter(buffers), threads, [&] { return ReadBuffer(dataset, piece); });
        for (std::uint64_t first = 0; first < info.pixels; first += 64 * piece * threads) {
            throwIfStopped(stop);
            parallelFor(std::min<std::uint64_t>(64 * threads, divideUp(info.pixels - first, piece)),
                        [&](std::size_t task, unsigned worker) {
                            const std::uint64_t start = first + task * piece;
                            lookAtAll(buffers[worker].read(start, std::min(piece, info.pixels - start)), worker);
                        });
        }
    } else {
        forEachRun(dataset, 0, info.pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
            // Neighbouring channels share lines of the cache, so one thread takes them.
            const std::uint64_t together = std::min<std::uint64_t>(32, divideUp(run.channels, 2 * workerCount()));
            parallelFor(byChannel ? divideUp(run.channels, together) : divideUp(run.width, piece),
                        [&](std::size_t task, unsigned worker) {
                            for (std::uint64_t channel = task * together;
                                 byChannel && channel < std::min<std::uint64_t>((task + 1) * together, run.channels);
                                 ++channel) {
                                (searches[channel].*look)(run, static_cast<unsigned>(channel), 0);
                            }
                            byChannel ? void() : lookAtAll(run.run(task * piece, piece), worker);
                        });
        });
    }
    for (RankSearch& search : searches) {
        if (!search.narrow()) {
            throw FileError(dataset.info().path, "it has changed since it was counted. Count it again.");
        }
    }
}

} // namespace

std::vector<Profile> refineProfiles(Dataset& dataset, const std::vector<Summary>& summaries,
                                    const std::stop_token& stop,
                                    const std::function<void(const std::vector<Profile>&)>& onEstimate) {
    std::vector<RankSearch> searches;
    searches.reserve(summaries.size());
    for (const Summary& summary : summaries) {
        searches.emplace_back(dataset.info().type, summary);
    }
    std::vector<Profile> profiles(searches.size());
    for (bool first = true;; first = false) {
        std::size_t brackets = 0;
        for (std::size_t channel = 0; channel < searches.size(); ++channel) {
            brackets += searches[channel].gather();
            profiles[channel] = searches[channel].profile();
        }
        if (brackets == 0) {
            return profiles;
        }
        if (onEstimate && !first) {
            onEstimate(profiles);
        }
        passOver(dataset, searches, brackets, stop);
    }
}

} // namespace warptally
