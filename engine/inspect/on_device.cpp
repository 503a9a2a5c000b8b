// Percentiles by radix selection: each wanted rank has a bracket of keys that holds it. One histogram, with uneven
// edges, cuts all brackets into finer cells, and each keeps the cell that has its rank.
#include "engine/inspect/on_device.h"

#include "engine/core/errors.h"
#include "engine/gpu/gpu_methods.h"

#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace warptally {
namespace {

class RadixSelection {
public:
    RadixSelection(SampleType type, const Summary& summary) : m_type(type), m_samples(summary.finite) {
        if (summary.min && summary.max) {
            m_lowest = keysOf(type, summary.min->value);
            m_highest = keysOf(type, summary.max->value);
            for (const unsigned perMille : perMilles) {
                const RankedPlace place(perMille, m_samples);
                m_byRank[place.rank] = m_byRank[place.nextRank()] = all();
            }
            m_byRank[0] = m_byRank[m_samples - 1] = all();
        }
    }

    std::set<std::pair<std::uint64_t, std::uint64_t>> openBrackets() const {
        std::set<std::pair<std::uint64_t, std::uint64_t>> open;
        for (const auto& [rank, bracket] : m_byRank) {
            if (!m_isCounted || valueOfKey(m_type, bracket.keys.first) != valueOfKey(m_type, bracket.keys.last)) {
                open.emplace(bracket.keys.first, bracket.keys.last);
            }
        }
        return open;
    }

    /// Adds the first key of each cell, and of what lies between. The two extremes have cells of their own.
    void addStarts(std::uint64_t cells, std::vector<std::uint64_t>& starts) const {
        for (const auto& [first, last] : openBrackets()) {
            const std::uint64_t width = (last - first) / cells + 1;
            for (std::uint64_t cell = 0; cell <= (last - first) / width; ++cell) {
                starts.push_back(first + cell * width);
            }
            starts.insert(starts.end(), {last + 1, m_lowest.last + 1, m_highest.first});
        }
    }

    /// `counts` are of the samples that count, from each of `starts` on.
    void narrow(std::span<const std::uint64_t> starts, std::span<const std::uint64_t> counts) {
        if (m_byRank.empty()) {
            return;
        }
        std::vector<std::uint64_t> upTo(counts.size());
        std::partial_sum(counts.begin(), counts.end(), upTo.begin());
        const auto narrowed = [&](std::uint64_t rank, const RankBracket& old) {
            const auto cell = static_cast<std::size_t>(std::ranges::upper_bound(upTo, rank) - upTo.begin());
            const KeyRange keys{starts[cell], cell + 1 < starts.size() ? starts[cell + 1] - 1 : ~std::uint64_t{0}};
            const bool isFiner = keys.first >= old.keys.first && std::min(keys.last, m_highest.last) <= old.keys.last;
            return isFiner ? RankBracket{{keys.first, std::min(keys.last, old.keys.last)},
                                         upTo[cell] - counts[cell],
                                         counts[cell]}
                           : old;
        };
        if (upTo.back() != m_samples) {
            throw DeviceError("The GPU's counts do not add up.");
        }
        for (auto& [rank, bracket] : m_byRank) {
            bracket = narrowed(rank, bracket);
        }
        if (!std::exchange(m_isCounted, true) && m_lowest != m_highest) {
            for (const std::uint64_t rank : {innerRank(true), innerRank(false)}) {
                m_byRank[rank] = narrowed(rank, all());
            }
        }
    }

    /// Nothing where all samples are equal, or the integers that it has met could all be multiples of some step.
    std::optional<Profile> profile() const {
        if (m_byRank.empty()) {
            return Profile{};
        }
        if (m_lowest == m_highest) {
            return std::nullopt;
        }
        const auto valueAt = [this](std::uint64_t rank) { return valueOfKey(m_type, m_byRank.at(rank).keys.last); };
        Profile profile{percentilesOf(m_samples, valueAt)};
        profile.bottom = {m_byRank.at(0).count, m_byRank.at(innerRank(true)).count, valueAt(innerRank(true))};
        profile.top = {m_byRank.at(m_samples - 1).count, m_byRank.at(innerRank(false)).count,
                       valueAt(innerRank(false))};
        for (const auto& [rank, bracket] : m_byRank) {
            const bool isReported =
                rank == 0 || rank + 1 == m_samples || std::ranges::any_of(perMilles, [&, at = rank](unsigned perMille) {
                    const RankedPlace place(perMille, m_samples);
                    return place.rank == at || place.nextRank() == at;
                });
            if (isReported && bracket.count > profile.peak.count) {
                profile.peak = {valueAt(rank), bracket.count};
            }
            profile.step = isFloat(m_type) ? 0 : std::gcd(profile.step, bracket.keys.first - m_lowest.first);
        }
        return profile.step <= 1 ? std::optional(profile) : std::nullopt;
    }

private:
    RankBracket all() const { return {{m_lowest.first, m_highest.last}, 0, m_samples}; }

    /// Of the first sample that is not at that end.
    std::uint64_t innerRank(bool bottom) const {
        return bottom ? m_byRank.at(0).count : m_byRank.at(m_samples - 1).before - 1;
    }

    SampleType m_type;
    std::uint64_t m_samples;
    KeyRange m_lowest;
    KeyRange m_highest;
    std::map<std::uint64_t, RankBracket> m_byRank;
    bool m_isCounted = false;
};

/// The two zeros share a cell. The value that stands for what is left out has one to itself.
kernels::Thresholds thresholdsOf(std::vector<std::uint64_t> starts, const SampleView& view) {
    const kernels::Encoding& encoding = encodingOf(view.type);
    if (const std::optional<std::uint64_t> rank = view.leftOut.rank) {
        starts.insert(starts.end(), {*rank, *rank + 1});
    }
    starts.push_back(encoding.firstFinite);
    if (encoding.isFloat() &&
        std::ranges::any_of(starts, [&](std::uint64_t key) { return key == encoding.zeroKey(); })) {
        std::ranges::replace(starts, encoding.zeroKey(), encoding.zeroKey() - 1);
        starts.push_back(encoding.zeroKey() + 1);
    }
    std::erase_if(starts, [&](std::uint64_t key) { return key < encoding.firstFinite || key > encoding.lastFinite; });
    std::ranges::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    const auto bins = static_cast<unsigned>(starts.size());
    return {.encoding = encoding,
            .bins = bins,
            .first = encoding.firstFinite,
            .last = encoding.lastFinite,
            .starts = std::move(starts)};
}

} // namespace

std::optional<std::vector<Profile>> profilesOn(const OnDevice& data, const std::vector<Summary>& summaries,
                                               const std::stop_token& stop) {
    const SampleView& view = data.view;
    if (view.channels > 4) {
        return std::nullopt; // Every channel is counted in the cells of all.
    }
    std::vector<RadixSelection> selections;
    selections.reserve(summaries.size());
    for (const Summary& summary : summaries) {
        selections.emplace_back(view.type, summary);
    }
    for (;; throwIfStopped(stop)) {
        std::size_t brackets = 0;
        for (const RadixSelection& selection : selections) {
            brackets += selection.openBrackets().size();
        }
        if (brackets == 0) {
            break;
        }
        constexpr std::size_t cellsInSharedMemory = 12'000;
        std::vector<std::uint64_t> starts;
        for (const RadixSelection& selection : selections) {
            selection.addStarts(std::max<std::size_t>(cellsInSharedMemory / view.channels / brackets, 16), starts);
        }
        const kernels::CountSpec spec{thresholdsOf(std::move(starts), view), view.channels, view.samples(), {}};
        const std::unique_ptr<kernels::Accumulator> counter =
            quickestMethod(spec, data.device).first->start(data.device, spec);
        counter->reset();
        counter->add(rowsOf(view));
        std::vector<std::uint64_t> slots = counter->read();
        const std::vector<std::uint64_t>& edges = spec.thresholds.starts;
        for (std::size_t channel = 0; channel < selections.size(); ++channel) {
            const std::span counts = std::span(slots).subspan(channel * spec.thresholds.slotCount(), edges.size());
            if (const std::optional<std::uint64_t> rank = view.leftOut.rank) {
                counts[std::ranges::upper_bound(edges, *rank) - edges.begin() - 1] = 0;
            }
            selections[channel].narrow(edges, counts);
        }
    }
    std::vector<Profile> profiles;
    for (const RadixSelection& selection : selections) {
        const std::optional<Profile> profile = selection.profile();
        if (!profile) {
            return std::nullopt;
        }
        profiles.push_back(*profile);
    }
    return profiles;
}

std::optional<std::vector<unsigned>> matchesByTileOn(const OnDevice& data, const ValueSelection& selection) {
    const SampleView& view = data.view;
    if (view.leftOut.any() || view.rows != 1 || selection.channels.empty() || selection.keys.empty() ||
        !areAmong(selection.channels, view.channels)) {
        return std::nullopt;
    }
    std::vector<kernels::WantedKeys> wanted;
    for (const unsigned channel : selection.channels) {
        for (const KeyRange& keys : selection.keys) {
            wanted.push_back({keys.first, keys.last, channel});
        }
    }
    return data.device.kernels().countMatches(data.device, rowsOf(view), encodingOf(view.type), wanted,
                                              matchTilePixels);
}

} // namespace warptally
