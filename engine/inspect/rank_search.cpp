// Exact percentiles of data that is too large to sort. Each wanted rank has a bracket of keys that holds it. A pass
// counts each bracket in finer cells and keeps the right one, until a bracket has so few samples that they are sorted.
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/dataset/read_cache.h"
#include "engine/inspect/profile.h"
#include "engine/inspect/value_selection.h"

#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace warptally {
namespace {

struct Bracket {
    KeyRange keys;
    std::uint64_t before = 0; ///< Samples under its first key.
    std::uint64_t count = 0;
};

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
        m_wanted.assign(cells, 0);
        const unsigned shift = shiftFor(m_all, cells);
        for (const Bracket& bracket : m_open) {
            std::fill(&m_wanted[(bracket.keys.first - m_all.first) >> shift],
                      &m_wanted[(bracket.keys.last - m_all.first) >> shift] + 1, 1);
        }
    }

    template <class Word>
    void look(const SampleView& run, unsigned channel, unsigned thread) {
        ThreadState& state = m_threads[thread];
        const kernels::Encoding encoding = encodingOf(m_type);
        const auto keyAt = [=](std::uint64_t pixel) -> std::uint64_t {
            return encoding.rankOf(wordAt<Word>(run.data, pixel * run.channels + channel));
        };
        const kernels::Skipped skipped = skippedIn(run);
        const auto counts = [=, flags = run.flags, stride = run.channels](std::uint64_t pixel, std::uint64_t key) {
            return flags != nullptr ? flags[pixel * stride + channel] == 0 : !skipped.exists || key != skipped.rank;
        };
        if (m_open.empty()) {
            return;
        }
        if (m_first) { // It tests every sample, so each kind of test gets a loop of its own.
            const auto pass = [&](auto test) { firstPass(state, run.width, keyAt, test); };
            return run.flags != nullptr ? pass(counts)
                   : skipped.exists     ? pass([rank = skipped.rank](auto, auto key) { return key != rank; })
                                        : pass([](auto, auto) { return true; });
        }
        const KeyRange all = m_all;
        const unsigned shift = shiftFor(all, m_cells);
        const std::uint8_t* const wanted = m_wanted.data();
        for (std::uint64_t pixel = 0; pixel < run.width; ++pixel) {
            const std::uint64_t key = keyAt(pixel);
            if (key - all.first <= all.last - all.first && wanted[(key - all.first) >> shift] != 0 &&
                counts(pixel, key)) {
                record(state, key);
            }
        }
    }

    /// Returns false where the samples are not those that were counted.
    bool narrow() {
        for (std::size_t which = 0; which < m_open.size(); ++which) {
            if (!narrow(m_open[which], together(which))) {
                return false;
            }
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
        const Bracket& bracket = m_byRank.at(rank);
        return std::lerp(valueOfKey(m_type, bracket.keys.first), valueOfKey(m_type, bracket.keys.last),
                         (static_cast<Value>(rank - bracket.before) + 0.5L) / bracket.count);
    }

    bool isSorted(const Bracket& bracket) const { return bracket.count <= m_cells; }

    /// The first pass has one bracket, and also watches the tails.
    template <class KeyAt, class Counts>
    void firstPass(ThreadState& state, std::uint64_t pixels, KeyAt keyAt, Counts counts) const {
        const KeyRange all = m_all;
        const unsigned shift = shiftFor(all, m_cells);
        const bool sorted = isSorted(m_open.front());
        BracketCounts& seen = state.brackets.front();
        seen = {std::move(seen.words), all.first, all.last};
        seen.words.resize(sorted ? seen.words.size() : m_cells);
        TailTracker bottom = state.bottom;
        TailTracker top = state.top;
        std::uint64_t step = isFloat(m_type) ? 1 : state.step;
        for (std::uint64_t pixel = 0; pixel < pixels; ++pixel) {
            const std::uint64_t key = keyAt(pixel);
            if (key - all.first <= all.last - all.first && counts(pixel, key)) {
                bottom.see(key - all.first);
                top.see(all.last - key);
                if (step != 1 && (step == 0 || (key - all.first) % step != 0)) {
                    step = std::gcd(step, key - all.first);
                }
                sorted ? seen.words.push_back(key) : void(++seen.words[(key - all.first) >> shift]);
            }
        }
        state.bottom = bottom;
        state.top = top;
        state.step = step;
    }

    void record(ThreadState& state, std::uint64_t key) const {
        const auto bracket =
            std::ranges::partition_point(m_open, [key](const Bracket& each) { return each.keys.last < key; });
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

    bool narrow(const Bracket& old, const BracketCounts& seen) {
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
    std::map<std::uint64_t, Bracket> m_byRank;
    Profile m_profile;
    bool m_first = true;
    // Of the pass that is under way:
    std::vector<Bracket> m_open;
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
    forEachRun(dataset, 0, dataset.info().pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
        const std::uint64_t piece = byChannel ? run.width : divideUp(128 << 10, run.pixelBytes());
        parallelFor(divideUp(run.width, piece) * run.channels, [&](std::size_t task, unsigned worker) {
            const auto channel = static_cast<unsigned>(task % run.channels);
            (searches[channel].*look)(run.run(task / run.channels * piece, piece), channel, byChannel ? 0 : worker);
        });
    });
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
