#include "engine/inspect/threshold.h"

#include "engine/core/parallel.h"
#include "engine/dataset/read_cache.h"

namespace warptally {
namespace {

class alignas(64) SideSums {
public:
    SideSums(Value cut, bool symmetric) : m_cut(cut), m_symmetric(symmetric) {}

    void add(Value value, std::uint64_t count) {
        value = m_symmetric ? std::abs(value) : value;
        const std::size_t side = value > m_cut ? 1 : 0;
        m_finite[side] += count;
        m_totals[side] += value * count;
        m_squares += value * value * count;
        for (std::size_t which = 0; which < quantizedBits.size() && m_symmetric; ++which) {
            const Value step = m_cut / ((1 << (quantizedBits[which] - 1)) - 1);
            const Value error = value - (m_cut > 0 ? std::rint(std::min(value, m_cut) / step) * step : 0);
            m_squaredErrors[which] += error * error * count;
        }
    }

    Threshold with(std::uint64_t minusInfinities, std::uint64_t plusInfinities) const {
        const auto sideOf = [&](std::size_t side, std::uint64_t infinite) {
            return Threshold::Side{m_finite[side] + infinite,
                                   m_finite[side] != 0
                                       ? std::optional(static_cast<double>(m_totals[side] / m_finite[side]))
                                       : std::nullopt};
        };
        Threshold threshold{m_cut, sideOf(0, m_symmetric ? 0 : minusInfinities),
                            sideOf(1, plusInfinities + (m_symmetric ? minusInfinities : 0))};
        if (const std::uint64_t all = m_finite[0] + m_finite[1]; m_symmetric && all != 0) {
            const auto rootMean = [all](Value sum) { return static_cast<double>(std::sqrt(sum / all)); };
            threshold.rms = rootMean(m_squares);
            threshold.errors = std::array{rootMean(m_squaredErrors[0]), rootMean(m_squaredErrors[1])};
        }
        return threshold;
    }

private:
    Value m_cut;
    bool m_symmetric;
    std::array<std::uint64_t, 2> m_finite{};
    std::array<Value, 2> m_totals{};
    Value m_squares = 0;
    std::array<Value, quantizedBits.size()> m_squaredErrors{};
};

/// Gives each of `takers` the finite values of its channel, in one pass.
template <class Taker>
void addValues(std::vector<Taker>& takers, std::span<const unsigned> channels, const CountedData& counts,
               Dataset* dataset, const std::stop_token& stop) {
    for (std::size_t place = 0; place < takers.size() && counts.values != nullptr; ++place) {
        for (const auto& [value, count] : counts.values->occurrences(channels[place])) {
            takers[place].add(value, count);
        }
    }
    if (counts.values == nullptr) {
        forEachRun(*dataset, 0, dataset->info().pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
            parallelFor(takers.size(), [&](std::size_t place, unsigned /*worker*/) {
                forEachFinite(run, channels[place], std::bind_front(&Taker::add, &takers[place]));
            });
        });
    }
}

} // namespace

std::vector<std::optional<Threshold>> findThresholds(const CountedData& counts, Dataset* dataset,
                                                     const std::vector<unsigned>& channels, const ThresholdRule& rule,
                                                     const std::stop_token& stop) {
    constexpr std::size_t mostAtOnce = 32; // A search may take megabytes, so only a few channels share a pass.
    std::vector<std::optional<Value>> cuts;
    for (std::size_t first = 0; first < channels.size(); first += mostAtOnce) {
        const std::span some = std::span(channels).subspan(first, std::min(mostAtOnce, channels.size() - first));
        std::vector<CutSearch> searches;
        for (const unsigned channel : some) {
            searches.emplace_back(rule, counts.info.type, counts.summaries[channel]);
        }
        while (!std::ranges::all_of(searches, &CutSearch::isDone)) {
            addValues(searches, some, counts, dataset, stop);
            std::ranges::for_each(searches, &CutSearch::endPass);
        }
        std::ranges::transform(searches, std::back_inserter(cuts), &CutSearch::cut);
    }
    std::vector<SideSums> sums;
    sums.reserve(cuts.size());
    for (const std::optional<Value>& cut : cuts) {
        sums.emplace_back(cut.value_or(0), rule.symmetric);
    }
    addValues(sums, channels, counts, dataset, stop);
    std::vector<std::optional<Threshold>> thresholds(channels.size());
    for (std::size_t place = 0; place < channels.size(); ++place) {
        if (cuts[place]) {
            thresholds[place] = sums[place].with(counts.histogram.outside(channels[place], kernels::MinusInfinity),
                                                 counts.histogram.outside(channels[place], kernels::PlusInfinity));
        }
    }
    return thresholds;
}

} // namespace warptally
