#include "engine/run/joint.h"

#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/dataset/pages.h"
#include "engine/run/joint_axis.h"
#include "engine/run/registry.h"
#include "engine/run/stats_pass.h"

#include <bit>
#include <utility>

namespace warptally {
namespace {

std::array<Summary, 2> summariesOf(const Pairs& pairs, const std::stop_token& stop) {
    const std::unique_ptr<Summarizer> summarizer = cpuSummarizer();
    std::array<Summary, 2> summaries;
    pairs.forEachRun(stop, [&](const std::array<SampleView, 2>& runs) {
        for (std::size_t side = 0; side < 2; ++side) {
            summaries[side].append(summarizer->summarize(runs[side], true).at(pairs.sides()[side].channel));
        }
    });
    return summaries;
}

void setCoefficients(JointResult& result, const Association& sums, const std::array<Summary, 2>& summaries) {
    if (sums.squares[0] > 0 && sums.squares[1] > 0) {
        result.pearson =
            std::clamp(static_cast<double>(sums.products / std::sqrt(sums.squares[0] * sums.squares[1])), -1.0, 1.0);
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (summaries[side].min.value_or(Extreme{}).value >= 0 && summaries[side].max.value_or(Extreme{}).value > 0 &&
            sums.sums[side] > 0) {
            result.manders[side] =
                std::clamp(static_cast<double>(sums.sumsWithOther[side] / sums.sums[side]), 0.0, 1.0);
        }
    }
}

/// Counts the pairs in one of two ways. Bytes need no look at each pair: two of them are one 16-bit sample, and
/// everything follows from the counts of those.
class JointCounting {
public:
    JointCounting(const JointRequest& request, const std::function<Device*(const DatasetInfo&)>& deviceFor,
                  const std::stop_token& stop)
        : m_request(request), m_deviceFor(deviceFor), m_stop(stop), m_pairs(request.pairs, stop) {}

    JointResult run() {
        const auto isPlainByte = [](const Pairs::Side& side) {
            return bytesOf(side.dataset->info().type) == 1 && !side.dataset->info().leftOut.any();
        };
        // A method that is asked for by name may have room only for the cells.
        if (std::ranges::all_of(m_pairs.sides(), isPlainByte) &&
            (m_request.counting.method == "auto" || m_request.bins == std::array<BinOptions, 2>{})) {
            countBytePairs();
        }
        const std::array<Summary, 2> summaries =
            m_bytePairs ? std::array{marginal(0).summary(0), marginal(1).summary(0)} : summariesOf(m_pairs, m_stop);
        const std::array<Value, 2> cuts = cutsFor(summaries);
        const auto axisOf = [&](std::size_t side) {
            return JointAxis(m_pairs.sides()[side], summaries[side], m_request.bins[side], cuts[side]);
        };
        const std::array axes{axisOf(0), axisOf(1)};
        const std::uint64_t cells = std::uint64_t{axes[0].bins().size()} * axes[1].bins().size();
        if (cells > maxBins) {
            throw UsageError(Option::Bins, "together they make " + counted(cells, "cell") + ", past the limit of " +
                                               grouped(maxBins) + ".");
        }
        JointResult result{{m_pairs.sides()[0].name, m_pairs.sides()[1].name}, {axes[0].bins(), axes[1].bins()}};
        result.counts.resize(cells);
        setCoefficients(result, m_bytePairs ? binBytePairs(axes, result) : countCells(axes, result), summaries);
        result.pairs = m_pairs.size() - result.ignored;
        result.thresholds = cuts;
        result.types = {typeOf(0), typeOf(1)};
        result.execution = m_execution;
        DatasetInfo told;
        for (const Pairs::Side& side : m_pairs.sides()) {
            mergeNotices(told, side.dataset->info());
        }
        result.notices = told.notices;
        return result;
    }

private:
    SampleType typeOf(std::size_t side) const { return m_pairs.sides()[side].dataset->info().type; }

    /// `samplesOf` makes one sample of each pair.
    Histogram count(SampleType type, const BinSpec& bins,
                    const std::function<const void*(const std::array<SampleView, 2>&)>& samplesOf) {
        const DatasetInfo info{
            m_pairs.sides()[0].dataset->info().path, "", type, {ChannelRole::Unnamed}, m_pairs.size()};
        const Method& method = methodNamed(m_request.counting.method);
        Device* const device = m_deviceFor(info);
        const std::unique_ptr<Accumulator> accumulator = method.start(
            {type, 1, bins, std::clamp<std::uint64_t>(info.pixels, 1, mebibyte), m_request.counting.settings}, device);
        m_pairs.forEachRun(m_stop, [&](const std::array<SampleView, 2>& runs) {
            accumulator->accumulate(info.view(static_cast<const std::byte*>(samplesOf(runs)), runs[0].width));
        });
        Histogram histogram = accumulator->read();
        m_execution = executionOf(accumulator->plan(), device);
        m_execution.reliable = method.info().reliable;
        return histogram;
    }

    void countBytePairs() {
        static_assert(std::endian::native == std::endian::little, "x is the low byte of a pair");
        std::vector<std::byte> packed;
        m_bytePairs = count(SampleType::U16, ValueTable::patternBins(SampleType::U16), [&](const auto& runs) {
            const std::byte* const x = runs[0].data + m_pairs.sides()[0].channel;
            const std::byte* const y = runs[1].data + m_pairs.sides()[1].channel;
            if (runs[0].channels == 2 && runs[1].channels == 2 && y == x + 1) {
                return x;
            }
            packed.resize(2 * runs[0].width);
            parallelPieces(runs[0].width, 1 << 16, [&](std::uint64_t first, std::uint64_t pairs) {
                const std::array<std::uint64_t, 2> steps{runs[0].channels, runs[1].channels};
                std::byte* const target = packed.data();
                for (std::uint64_t i = first; i < first + pairs; ++i) {
                    target[2 * i] = x[i * steps[0]];
                    target[2 * i + 1] = y[i * steps[1]];
                }
            });
            return std::as_const(packed).data();
        });
    }

    ValueTable marginal(std::size_t side) const {
        Histogram patterns(ValueTable::patternBins(typeOf(side)), 1);
        for (unsigned pair = 0; const std::uint64_t count : m_bytePairs.value().counts(0)) {
            patterns.counters(0)[pair++ >> 8 * side & 0xff] += count;
        }
        return {typeOf(side), std::move(patterns)};
    }

    std::array<Value, 2> cutsFor(const std::array<Summary, 2>& summaries) const {
        std::array searches{CutSearch(m_request.thresholds[0], typeOf(0), summaries[0]),
                            CutSearch(m_request.thresholds[1], typeOf(1), summaries[1])};
        while (!std::ranges::all_of(searches, &CutSearch::isDone)) {
            for (std::size_t side = 0; side < 2 && m_bytePairs; ++side) {
                for (const auto& [value, count] : marginal(side).occurrences(0)) {
                    searches[side].add(value, count);
                }
            }
            if (!m_bytePairs) {
                m_pairs.forEachRun(m_stop, [&](const std::array<SampleView, 2>& runs) {
                    parallelFor(2, [&](std::size_t side, unsigned /*worker*/) {
                        forEachFinite(runs[side], m_pairs.sides()[side].channel,
                                      std::bind_front(&CutSearch::add, &searches[side]));
                    });
                });
            }
            std::ranges::for_each(searches, &CutSearch::endPass);
        }
        return {searches[0].cut().value_or(0), searches[1].cut().value_or(0)};
    }

    Association binBytePairs(const std::array<JointAxis, 2>& axes, JointResult& result) const {
        Association all;
        for (unsigned pair = 0; const std::uint64_t count : m_bytePairs.value().counts(0)) {
            const JointAxis::Sample& x = axes[0].sampleWithBits(pair & 0xff);
            const JointAxis::Sample& y = axes[1].sampleWithBits(pair++ >> 8);
            (std::max(x.bin, y.bin) == JointAxis::outside ? result.outside
                                                          : result.counts[x.bin * axes[1].bins().size() + y.bin]) +=
                count;
            const std::array sums{std::round(x.offset + axes[0].origin()) * count,
                                  std::round(y.offset + axes[1].origin()) * count};
            all.add({.pairs = static_cast<Value>(count),
                     .means = {x.offset, y.offset},
                     .sums = sums,
                     .sumsWithOther = {y.isAbove ? sums[0] : 0, x.isAbove ? sums[1] : 0}});
        }
        return all;
    }

    Association countCells(const std::array<JointAxis, 2>& axes, JointResult& result) {
        const std::uint64_t cells = result.counts.size();
        Association all;
        std::vector<std::uint32_t> numbers;
        const auto numbersOf = [&](const std::array<SampleView, 2>& runs) {
            constexpr std::uint64_t piecePixels = 8192;
            numbers.resize(runs[0].width);
            std::vector<std::pair<Association, std::uint64_t>> pieces(divideUp(numbers.size(), piecePixels));
            parallelPieces(numbers.size(), piecePixels, [&](std::uint64_t first, std::uint64_t pairs) {
                const JointSamples samples{axes[0].samplesOf(runs[0].run(first, pairs)),
                                           axes[1].samplesOf(runs[1].run(first, pairs))};
                std::uint64_t ignored = 0;
                for (std::uint64_t i = 0; i < pairs; ++i) {
                    const unsigned x = samples[0][i].bin;
                    const unsigned y = samples[1][i].bin;
                    ignored += x == JointAxis::leftOut || y == JointAxis::leftOut ? 1 : 0;
                    numbers[first + i] = static_cast<std::uint32_t>(
                        std::max(x, y) >= JointAxis::leftOut ? cells : x * axes[1].bins().size() + y);
                }
                pieces[first / piecePixels] = {associationOf(samples, axes), ignored};
            });
            for (const auto& [sums, ignored] : pieces) {
                all.add(sums);
                result.ignored += ignored;
            }
            return numbers.data();
        };
        const Histogram histogram =
            count(SampleType::U32, BinSpec::even(cells, 0, static_cast<double>(cells), UpperEnd::Open), numbersOf);
        std::ranges::copy(histogram.counts(0), result.counts.begin());
        result.outside = std::max(histogram.outside(0, kernels::Above), result.ignored) - result.ignored;
        return all;
    }

    const JointRequest& m_request;
    const std::function<Device*(const DatasetInfo&)>& m_deviceFor;
    const std::stop_token& m_stop;
    Pairs m_pairs;
    std::optional<Histogram> m_bytePairs;
    Execution m_execution;
};

} // namespace

JointResult countJoint(const JointRequest& request, const std::function<Device*(const DatasetInfo&)>& deviceFor,
                       const std::stop_token& stop) {
    methodNamed(request.counting.method).validate(request.counting.settings);
    std::ranges::for_each(request.bins, validate);
    return JointCounting(request, deviceFor, stop).run();
}

} // namespace warptally
