#include "engine/inspect/threshold.h"

#include "engine/core/bin_options.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/read_cache.h"

#include <cmath>

namespace warptally {
namespace {

using Levels = std::vector<ValueTable::Occurrence>;

/// The cut with the greatest variance between the two sides (Otsu, 1979). Of several, the lowest.
Value otsuOf(const Levels& levels) {
    const Value origin = levels.front().value;
    Value samples = 0;
    Value total = 0;
    for (const auto& [value, count] : levels) {
        samples += count;
        total += (value - origin) * count;
    }
    Value below = 0;
    Value mass = 0;
    std::pair<Value, Value> best{-1, origin};
    for (const auto& [value, count] : std::span(levels).first(levels.size() - 1)) {
        below += count;
        mass += (value - origin) * count;
        const Value gap = mass * samples - total * below;
        if (const Value score = gap * gap / (below * (samples - below)); score > best.first) {
            best = {score, value};
        }
    }
    return best.second;
}

/// The level that lies farthest below the line from the peak to the end of the longer tail (Zack, Rogers and Latt,
/// 1977). The levels are evenly spaced.
Value triangleOf(Levels levels) {
    auto peak =
        static_cast<std::size_t>(std::ranges::max_element(levels, {}, &ValueTable::Occurrence::count) - levels.begin());
    if (peak < levels.size() - 1 - peak) {
        std::ranges::reverse(levels);
        peak = levels.size() - 1 - peak;
    }
    const auto depth = [&](std::size_t at) {
        return Value{1} * levels[peak].count * at - Value{1} * peak * levels[at].count;
    };
    std::size_t best = 0;
    for (std::size_t at = 1; at < peak; ++at) {
        best = depth(at) > depth(best) ? at : best;
    }
    return levels[best].value;
}

/// Calls `visit(place, value, 1)` for each finite sample that counts, where `place` is that of its channel in
/// `channels`.
template <class Visit>
void forEachFinite(Dataset& dataset, const std::vector<unsigned>& channels, const std::stop_token& stop, Visit visit) {
    const kernels::Encoding encoding = encodingOf(dataset.info().type);
    forEachRun(dataset, 0, dataset.info().pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
        parallelFor(channels.size(), [&](std::size_t place, unsigned /*worker*/) {
            kernels::withWord(encoding.bytes, [&]<class Word>(Word) {
                for (std::uint64_t i = channels[place]; i < run.samples(); i += run.channels) {
                    if (const Value value = valueAt(run.type, run.data + i * sizeof(Word));
                        std::isfinite(value) && !run.isLeftOut<Word>(i, encoding)) {
                        visit(place, value, 1);
                    }
                }
            });
        });
    });
}

/// As scikit-image has them: each integer, and 256 bins of floats. Integers that span more than 65,536 share bins.
BinSpec levelBinsFor(SampleType type, const Summary& summary) {
    return isFloat(type) || !summary.min || !summary.max
               ? chooseBins({.bins = defaultBins}, SampleType::F64, summary)
               : wholeBins(summary.min->value, summary.max->value, UpperEnd::Open, 1 << 16);
}

/// From the first bin that is not empty to the last. Each stands for its greatest integer, or for its middle.
Levels levelsIn(const BinSpec& bins, std::span<const std::uint64_t> counts, SampleType type) {
    Levels levels;
    for (unsigned bin = 0; bin < bins.size(); ++bin) {
        const Value low = bins.edges()[bin];
        const Value high = bins.edges()[bin + 1];
        if (counts[bin] != 0 || !levels.empty()) {
            levels.push_back(
                {isFloat(type) ? static_cast<double>((low + high) / 2) : std::ceil(high) - 1, counts[bin]});
        }
    }
    while (!levels.empty() && levels.back().count == 0) {
        levels.pop_back();
    }
    return levels;
}

class ThresholdSearch {
public:
    ThresholdSearch(const CountedData& counts, Dataset* dataset, const std::vector<unsigned>& channels,
                    const std::stop_token& stop)
        : m_counts(counts), m_dataset(dataset), m_channels(channels), m_stop(stop) {}

    std::vector<std::optional<Threshold>> cuts(const ThresholdRule& rule) const {
        std::vector<std::optional<Threshold>> all(m_channels.size(), Threshold{rule.value});
        const SampleType type = m_counts.info.type;
        const bool usesValues = rule.kind == ThresholdRule::Otsu && m_counts.values != nullptr;
        // Levels take a megabyte a channel, so a few channels share each pass.
        constexpr std::size_t mostAtOnce = 64;
        for (std::size_t first = 0; first < all.size() && rule.kind != ThresholdRule::Given; first += mostAtOnce) {
            const std::span some = std::span(m_channels).subspan(first, std::min(mostAtOnce, all.size() - first));
            std::vector<Histogram> histograms;
            for (const unsigned channel : some) {
                histograms.emplace_back(levelBinsFor(type, m_counts.summaries[channel]), 1);
            }
            if (!usesValues) {
                visitValues({some.begin(), some.end()}, [&](std::size_t place, Value value, std::uint64_t count) {
                    histograms[place].counters(0)[histograms[place].bins().exactSlotOf(value)] += count;
                });
            }
            for (std::size_t place = 0; place < some.size(); ++place) {
                const Summary& summary = m_counts.summaries[some[place]];
                const Levels levels = usesValues
                                          ? m_counts.values->occurrences(some[place])
                                          : levelsIn(histograms[place].bins(), histograms[place].counts(0), type);
                all[first + place] =
                    levels.empty() || !summary.min ? std::nullopt
                    : levels.size() == 1
                        ? std::optional(Threshold{summary.max.value_or(Extreme{}).value})
                        : Threshold{rule.kind == ThresholdRule::Otsu ? otsuOf(levels) : triangleOf(levels)};
            }
        }
        return all;
    }

    void measureSides(std::vector<std::optional<Threshold>>& thresholds) const {
        struct alignas(64) Sums {
            Value cut = 0;
            std::array<std::uint64_t, 2> samples{};
            std::array<Value, 2> totals{};
        };
        std::vector<Sums> sums(thresholds.size());
        for (std::size_t place = 0; place < sums.size(); ++place) {
            sums[place].cut = thresholds[place].value_or(Threshold{}).value;
        }
        visitValues(m_channels, [&](std::size_t place, Value value, std::uint64_t count) {
            const std::size_t side = value > sums[place].cut ? 1 : 0;
            sums[place].samples[side] += count;
            sums[place].totals[side] += value * count;
        });
        for (std::size_t place = 0; place < sums.size(); ++place) {
            const auto sideOf = [&](std::size_t side, Outside infinity) {
                const std::uint64_t finite = sums[place].samples[side];
                return Threshold::Side{
                    finite + m_counts.histogram.outside(m_channels[place], infinity),
                    finite != 0 ? std::optional(static_cast<double>(sums[place].totals[side] / finite)) : std::nullopt};
            };
            if (thresholds[place]) {
                thresholds[place] =
                    Threshold{sums[place].cut, sideOf(0, kernels::MinusInfinity), sideOf(1, kernels::PlusInfinity)};
            }
        }
    }

private:
    template <class Visit>
    void visitValues(const std::vector<unsigned>& channels, Visit visit) const {
        if (m_counts.values == nullptr) {
            forEachFinite(*m_dataset, channels, m_stop, visit);
            return;
        }
        for (std::size_t place = 0; place < channels.size(); ++place) {
            for (const auto& [value, count] : m_counts.values->occurrences(channels[place])) {
                visit(place, value, count);
            }
        }
    }

    const CountedData& m_counts;
    Dataset* m_dataset;
    const std::vector<unsigned>& m_channels;
    const std::stop_token& m_stop;
};

} // namespace

ThresholdRule thresholdRuleSpelt(const std::string& text) {
    const std::string word = lowerCase(std::string(trimmed(text)));
    if (word == "otsu" || word == "triangle") {
        return {word == "otsu" ? ThresholdRule::Otsu : ThresholdRule::Triangle};
    }
    const std::optional<ValueRange> number = valueRangeSpelt(word);
    if (!number || number->low != number->high || !std::isfinite(number->low)) {
        throw UsageError(Option::Threshold, "'" + printable(text) + "' is not otsu, triangle or a number.");
    }
    return {ThresholdRule::Given, number->low};
}

std::string spell(const ThresholdRule& rule) {
    return rule.kind == ThresholdRule::Given  ? spell(ValueRange{rule.value, rule.value})
           : rule.kind == ThresholdRule::Otsu ? "otsu"
                                              : "triangle";
}

std::vector<std::optional<Threshold>> findThresholds(const CountedData& counts, Dataset* dataset,
                                                     const std::vector<unsigned>& channels, const ThresholdRule& rule,
                                                     const std::stop_token& stop) {
    const ThresholdSearch search(counts, dataset, channels, stop);
    std::vector<std::optional<Threshold>> thresholds = search.cuts(rule);
    search.measureSides(thresholds);
    return thresholds;
}

} // namespace warptally
