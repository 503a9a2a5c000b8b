// Exact percentiles of data that is too large to sort. Each wanted rank has a bracket of keys that holds it. A pass
// counts each bracket in finer cells and keeps the right one, until a bracket has so few samples that they are sorted.
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/dataset/read_cache.h"
#include "engine/inspect/bracket_pass.h"
#include "engine/inspect/value_selection.h"

#include <bit>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

namespace warptally {
namespace {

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
        m_pass = std::make_unique<BracketPass>(m_type, m_all, m_open, m_first, cells, threads);
    }

    void look(const SampleView& run, unsigned channel, unsigned thread) { m_pass->look(run, channel, thread); }

    /// Ends the pass. Returns false where the samples are not those that were counted.
    bool narrow() {
        for (std::size_t which = 0; which < m_open.size(); ++which) {
            if (!narrow(m_open[which], m_pass->together(which))) {
                return false;
            }
        }
        if (std::exchange(m_first, false)) {
            m_profile = m_pass->tails();
        }
        m_pass.reset();
        return true;
    }

    Profile profile() const {
        Profile result = m_profile;
        result.percentiles =
            percentilesOf(m_byRank.empty() ? 0 : m_samples, [this](std::uint64_t rank) { return valueOfRank(rank); });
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

    bool narrow(const RankBracket& old, const BracketCounts& seen) {
        const std::vector<std::uint64_t>& words = seen.words;
        if ((m_pass->isSorted(old) ? words.size() : words.back()) != old.count) {
            return false;
        }
        const unsigned shift = m_pass->shiftFor(old.keys);
        for (auto& [rank, bracket] : m_byRank) {
            if (bracket.keys != old.keys) {
                continue;
            }
            const std::uint64_t within = rank - old.before;
            if (m_pass->isSorted(old)) {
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
    std::unique_ptr<BracketPass> m_pass;
};

void passOver(Dataset& dataset, std::vector<RankSearch>& searches, std::size_t brackets, const std::stop_token& stop) {
    // Threads share out the pixels where channels are few, and the channels where they are many.
    const bool byChannel = searches.size() >= 4 * std::size_t{workerCount()};
    const unsigned threads = byChannel ? 1 : workerCount();
    // With 65,536 cells, two passes settle any 32-bit key. A cell takes a counter in each thread, or a key to sort.
    const std::uint64_t cellBytes = std::max(threads * sizeof(std::uint16_t), sizeof(std::uint64_t));
    const std::uint64_t cells =
        std::clamp<std::uint64_t>(std::bit_floor(64 * mebibyte / (brackets * cellBytes)), 16, 65536);
    for (RankSearch& search : searches) {
        search.begin(std::min(cells, std::bit_ceil(dataset.info().pixels + 16)), threads);
    }
    const DatasetInfo& info = dataset.info();
    const std::uint64_t piece = divideUp(256 << 10, info.pixelBytes());
    const auto lookAtAll = [&](const SampleView& run, unsigned worker) {
        for (unsigned channel = 0; channel < run.channels; ++channel) {
            searches[channel].look(run, channel, worker);
        }
    };
    if (byChannel) {
        // Neighbouring channels share lines of the cache, so one thread takes them.
        const std::uint64_t together = std::min<std::uint64_t>(32, divideUp(info.channelCount(), 2 * workerCount()));
        forEachRun(dataset, 0, info.pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
            parallelPieces(run.channels, together, [&](std::uint64_t first, std::uint64_t count) {
                for (std::uint64_t channel = first; channel < first + count; ++channel) {
                    searches[channel].look(run, static_cast<unsigned>(channel), 0);
                }
            });
        });
    } else if (dataset.readsAnywhere()) {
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
            parallelFor(divideUp(run.width, piece),
                        [&](std::size_t task, unsigned worker) { lookAtAll(run.run(task * piece, piece), worker); });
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
