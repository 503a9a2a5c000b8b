#include "engine/run/joint.h"

#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/dataset/pages.h"
#include "engine/run/registry.h"
#include "engine/run/stats_pass.h"

#include <cmath>

namespace warptally {
namespace {

/// Sums over pairs of finite samples.
struct Association {
    Value pairs = 0;
    std::array<Value, 2> means{};   ///< Less each side's origin.
    std::array<Value, 2> squares{}; ///< Of the deviations from those.
    Value products = 0;
    std::array<Value, 2> sums{};
    std::array<Value, 2> sumsWithOther{}; ///< Where the other side is above its threshold.

    /// By the update of Chan, Golub and LeVeque.
    void add(const Association& other) {
        if (other.pairs == 0) {
            return;
        }
        const Value all = pairs + other.pairs;
        const std::array gaps{other.means[0] - means[0], other.means[1] - means[1]};
        products += other.products + gaps[0] * gaps[1] * pairs * other.pairs / all;
        for (std::size_t side = 0; side < 2; ++side) {
            squares[side] += other.squares[side] + gaps[side] * gaps[side] * pairs * other.pairs / all;
            means[side] += gaps[side] * other.pairs / all;
            sums[side] += other.sums[side];
            sumsWithOther[side] += other.sumsWithOther[side];
        }
        pairs = all;
    }
};

/// One side's samples, as bins and as numbers.
class JointAxis {
public:
    struct Sample {
        double offset = 0; ///< From the origin. NaN where it is not finite.
        unsigned bin = 0;  ///< `outside` or `leftOut` for those.
        bool isAbove = false;
    };

    static constexpr unsigned outside = ~0U;
    static constexpr unsigned leftOut = ~0U - 1;

    JointAxis(const Pairs::Side& side, const Summary& summary, const BinOptions& options, double threshold)
        : m_type(side.dataset->info().type), m_channel(side.channel), m_bins(chooseBins(options, m_type, summary)),
          m_origin(summary.mean), m_threshold(threshold) {
        for (std::uint32_t bits = 0; isNarrow(m_type) && bits >> 8 * bytesOf(m_type) == 0; ++bits) {
            m_table.push_back(sampleOf(valueAt(m_type, reinterpret_cast<const std::byte*>(&bits))));
        }
    }

    const BinSpec& bins() const { return m_bins; }
    Value origin() const { return m_origin; }

    std::vector<Sample> samplesOf(const SampleView& run) const {
        std::vector<Sample> samples(run.width);
        kernels::withWord(bytesOf(m_type), [&]<class Word>(Word) {
            const kernels::Encoding encoding = encodingOf(m_type);
            for (std::uint64_t pixel = 0, i = m_channel; pixel < run.width; ++pixel, i += run.channels) {
                samples[pixel] = run.leftOut.any() && run.isLeftOut<Word>(i, encoding) ? Sample{std::nan(""), leftOut}
                                 : sizeof(Word) <= 2 ? m_table[wordAt<Word>(run.data, i)]
                                                     : sampleOf(valueAt(m_type, run.data + i * sizeof(Word)));
            }
        });
        return samples;
    }

private:
    Sample sampleOf(Value value) const {
        if (!std::isfinite(value)) {
            return {std::nan(""), outside};
        }
        const unsigned slot = m_bins.exactSlotOf(value);
        return {static_cast<double>(value - m_origin), slot < m_bins.size() ? slot : outside, value > m_threshold};
    }

    SampleType m_type;
    unsigned m_channel;
    BinSpec m_bins;
    Value m_origin;
    double m_threshold;
    std::vector<Sample> m_table; ///< By the bits of a narrow sample.
};

using JointSamples = std::array<std::vector<JointAxis::Sample>, 2>;

Association associationOf(const JointSamples& samples, const std::array<JointAxis, 2>& axes) {
    const auto forEachFinitePair = [&](auto visit) {
        for (std::size_t i = 0; i < samples[0].size(); ++i) {
            if (!std::isnan(samples[0][i].offset) && !std::isnan(samples[1][i].offset)) {
                visit(samples[0][i], samples[1][i]);
            }
        }
    };
    Association sums;
    std::array<Value, 2> withOther{};
    forEachFinitePair([&](const JointAxis::Sample& x, const JointAxis::Sample& y) {
        ++sums.pairs;
        sums.sums = {sums.sums[0] + x.offset, sums.sums[1] + y.offset};
        sums.sumsWithOther = {sums.sumsWithOther[0] + (y.isAbove ? x.offset : 0),
                              sums.sumsWithOther[1] + (x.isAbove ? y.offset : 0)};
        withOther = {withOther[0] + (y.isAbove ? 1 : 0), withOther[1] + (x.isAbove ? 1 : 0)};
    });
    for (std::size_t side = 0; side < 2 && sums.pairs != 0; ++side) {
        sums.means[side] = sums.sums[side] / sums.pairs;
        sums.sums[side] += axes[side].origin() * sums.pairs;
        sums.sumsWithOther[side] += axes[side].origin() * withOther[side];
    }
    forEachFinitePair([&](const JointAxis::Sample& x, const JointAxis::Sample& y) {
        const Value across = x.offset - sums.means[0];
        const Value up = y.offset - sums.means[1];
        sums.squares = {sums.squares[0] + across * across, sums.squares[1] + up * up};
        sums.products += across * up;
    });
    return sums;
}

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

} // namespace

JointResult countJoint(const JointRequest& request, const std::function<Device*(const DatasetInfo&)>& deviceFor,
                       const std::stop_token& stop) {
    const Method& method = methodNamed(request.counting.method);
    method.validate(request.counting.settings);
    std::ranges::for_each(request.bins, validate);
    const Pairs pairs(request.pairs, stop);
    const std::array<Summary, 2> summaries = summariesOf(pairs, stop);
    const auto axisOf = [&](std::size_t side) {
        return JointAxis(pairs.sides()[side], summaries[side], request.bins[side], request.thresholds[side]);
    };
    const std::array axes{axisOf(0), axisOf(1)};
    const std::uint64_t cells = std::uint64_t{axes[0].bins().size()} * axes[1].bins().size();
    if (cells > maxBins) {
        throw UsageError(Option::Bins, "together they make " + counted(cells, "cell") + ", past the limit of " +
                                           grouped(maxBins) + ".");
    }
    const DatasetInfo info{
        pairs.sides()[0].dataset->info().path, "", SampleType::U32, {ChannelRole::Unnamed}, pairs.size()};
    Device* const device = deviceFor(info);
    const std::unique_ptr<Accumulator> accumulator =
        method.start({info.type, 1, BinSpec::even(cells, 0, static_cast<double>(cells), UpperEnd::Open),
                      std::clamp<std::uint64_t>(info.pixels, 1, mebibyte), request.counting.settings},
                     device);
    JointResult result{{pairs.sides()[0].name, pairs.sides()[1].name}, {axes[0].bins(), axes[1].bins()}};
    Association all;
    std::vector<std::uint32_t> numbers;
    pairs.forEachRun(stop, [&](const std::array<SampleView, 2>& runs) {
        constexpr std::uint64_t piecePixels = 8192;
        numbers.resize(runs[0].width);
        std::vector<std::pair<Association, std::uint64_t>> pieces(divideUp(numbers.size(), piecePixels));
        parallelPieces(numbers.size(), piecePixels, [&](std::uint64_t first, std::uint64_t count) {
            const JointSamples samples{axes[0].samplesOf(runs[0].run(first, count)),
                                       axes[1].samplesOf(runs[1].run(first, count))};
            std::uint64_t ignored = 0;
            for (std::uint64_t i = 0; i < count; ++i) {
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
        accumulator->accumulate(info.view(reinterpret_cast<const std::byte*>(numbers.data()), numbers.size()));
    });
    const Histogram histogram = accumulator->read();
    result.counts.assign(histogram.counts(0).begin(), histogram.counts(0).end());
    result.pairs = pairs.size() - result.ignored;
    result.outside = std::max(histogram.outside(0, kernels::Above), result.ignored) - result.ignored;
    setCoefficients(result, all, summaries);
    result.execution = executionOf(accumulator->plan(), device);
    result.execution.reliable = method.info().reliable;
    DatasetInfo told;
    for (const Pairs::Side& side : pairs.sides()) {
        mergeNotices(told, side.dataset->info());
    }
    result.notices = told.notices;
    return result;
}

} // namespace warptally
