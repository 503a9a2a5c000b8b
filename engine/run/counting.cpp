#include "engine/run/counting.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/dataset/leaving_out.h"
#include "engine/run/grid_search.h"
#include "engine/run/registry.h"

#include <cmath>
#include <utility>

namespace warptally {
namespace {

class Counting {
public:
    Counting(OpenData& data, ChunkFeed& feed, const Request& request, const Progress<Result>& progress)
        : m_info(data.dataset->info()), m_stats(data.stats), m_feed(feed), m_request(request), m_progress(progress),
          m_method(methodNamed(request.method)), m_options(request.bins),
          m_needsExtremes(needsExtremes(m_options, m_info.type)),
          m_channel(request.channel ? std::optional(channelIndex(m_info, *request.channel)) : std::nullopt) {
        m_grid =
            data.grids.contains(m_channel) ? data.grids[m_channel] : findGrid(*data.dataset, m_channel, progress.stop);
        data.grids[m_channel] = m_grid;
        m_options.grid = request.automaticBins ? std::optional(m_grid) : std::nullopt;
    }

    Result run() {
        if (!m_needsExtremes) {
            m_bins = chooseBins(m_options, m_info.type);
        }
        // `auto` takes the bins of a narrow type from its value table. A method that the user names does the counting
        // that its timing claims; where its bins are the values, that count is the table too.
        const bool isAuto = m_method.runsOn() == RunsOn::Either;
        const bool binsAreValues =
            m_options.exact || (m_info.type == SampleType::U8 && m_bins == ValueTable::patternBins(m_info.type));
        const bool lacksFlags = m_info.leftOut.flagged && m_feed.device() != nullptr;
        m_fromTable = hasValueTable(m_info) && !lacksFlags && (isAuto || (binsAreValues && m_method.info().reliable));
        const std::optional<DeviceProperties> place = executionOf({}, m_feed.device()).device;
        const bool needsStats = !m_stats || (m_fromTable && (!isAuto || m_stats->execution.device != place));
        if (needsStats) {
            m_statsPass.emplace(m_info, m_feed, m_fromTable ? m_method : methodNamed("auto"),
                                m_fromTable ? m_request.settings : Settings{}, m_stats);
            if (m_bins && !m_fromTable) {
                startCount(*m_bins, {});
            }
            pass();
            m_stats = m_statsPass->snapshot(statsTiming());
            m_statsPass.reset();
        }
        if (!m_fromTable && !m_count) {
            startCount(m_bins ? *m_bins : chooseBins(m_options, m_info.type, judged(m_stats->summaries)),
                       pooled(m_stats->summaries));
            pass();
        }
        Result result = resultOf(*m_stats, m_timing);
        result.execution.timing = m_timing;
        result.execution.rebinned = m_fromTable && !needsStats;
        for (unsigned channel = 0; channel < m_info.channelCount() && m_info.leftOut.any(); ++channel) {
            const Histogram& counts = result.histogram;
            result.ignored.push_back(
                m_info.pixels - result.summaries[channel].finite - counts.outside(channel, kernels::NotANumber) -
                counts.outside(channel, kernels::PlusInfinity) - counts.outside(channel, kernels::MinusInfinity));
        }
        noteComb(result);
        if (subsetOf(m_request.source).ignored.transparent && !m_info.leftOut.any()) {
            result.notices.emplace_back("This data has no alpha channel or colour key, so no pixel is transparent.");
        }
        if (!m_stats->analysis || m_stats->analyzedChannel != m_channel) {
            m_stats->analyzedChannel = m_channel;
            m_stats->analysis = std::make_shared<Analysis>(analyzeCounts(result.countedData()));
        }
        result.analysis = m_stats->analysis;
        return result;
    }

private:
    /// What the bins are made for. A sensor's levels belong on the axis, to show how much room is left.
    Summary judged(const std::vector<Summary>& summaries) const {
        Summary all = m_channel ? summaries[*m_channel] : pooled(summaries);
        if (const Declared& declared = m_info.declared; declared.whiteLevel && all.min && all.max) {
            all.min->value = std::min<Value>(all.min->value, std::floor(std::ranges::min(declared.blackLevels)));
            all.max->value = std::clamp<Value>(*declared.whiteLevel, all.max->value, m_info.ceiling());
        }
        return all;
    }

    void noteComb(Result& result) const {
        const Summary all = judged(result.summaries);
        const BinSpec& bins = result.histogram.bins();
        result.binsFollowGrid =
            m_options.grid && !m_options.bins && bins != chooseBins(m_request.bins, m_info.type, all);
        if (all.min && all.max && !m_options.zoom && !m_options.exact &&
            areUnequal(bins, m_grid, m_info.type, all.min->value, all.max->value)) {
            result.notices.push_back({"These bins hold unequal numbers of the values that this data can have, so a "
                                      "comb or a spike in the bars may not be in the data.",
                                      Diagnostic::Comb, Option::None,
                                      std::vector<Remedy>(m_options.grid ? 0 : 1, {Option::Bins, "auto"})});
        }
    }

    /// Only the count that makes the result is reported as the count.
    Timing& statsTiming() { return m_fromTable ? m_timing : m_unreported; }

    void startCount(const BinSpec& bins, const Summary& all) {
        CountSpec spec{m_info.type, m_info.channelCount(), bins, m_feed.chunkPixels() * m_info.channelCount(),
                       m_request.settings};
        spec.nothingOutside = !isFloat(m_info.type) && !m_info.leftOut.any() && all.min && all.max &&
                              all.min->value >= bins.low() && all.max->value < bins.high();
        spec.stop = m_progress.stop;
        m_count.emplace(m_method, spec, m_feed.device());
    }

    void pass() {
        const auto afterSlice = [this] {
            throwIfStopped(m_progress.stop);
            publish();
        };
        m_feed.pass(m_progress.stop, m_timing, [&](const Chunk& chunk) {
            if (m_statsPass) {
                keepProvisional(chunk);
                m_statsPass->add(chunk, statsTiming(), afterSlice);
            }
            if (m_count) {
                m_count->add(chunk.view, m_timing, afterSlice);
            }
        });
    }

    /// While the range of a wide type is sought, the window shows the first chunk.
    void keepProvisional(const Chunk& chunk) {
        if (!m_progress.onPartial || chunk.first != 0 || m_count || hasValueTable(m_info) ||
            chunk.view.pixels() == m_info.pixels) {
            return;
        }
        const std::vector<Summary> summaries =
            summarizerFor(m_feed.device())->summarize(chunk.view, m_info.leftOut.any());
        const BinOptions options{.logarithmic = m_options.logarithmic, .grid = m_options.grid};
        const CountSpec spec{m_info.type, m_info.channelCount(), chooseBins(options, m_info.type, judged(summaries)),
                             chunk.view.samples()};
        const std::unique_ptr<Accumulator> accumulator = methodNamed("auto").start(spec, m_feed.device());
        accumulator->accumulate(chunk.view);
        m_provisional = accumulator->read();
        subtractLeftOut(*m_provisional, m_info, summaries, 1);
        m_provisionalPlan = accumulator->plan();
    }

    void publish() {
        constexpr double interval = 1.0 / 30;
        const std::uint64_t done = m_count ? m_count->pixels() : m_statsPass->pixels();
        if (!m_progress.onPartial || m_clock.seconds() < m_nextPartial || done == m_info.pixels) {
            return;
        }
        const double began = m_clock.seconds();
        Result partial = resultOf(m_statsPass ? m_statsPass->snapshot(m_unreported) : *m_stats, m_unreported);
        partial.stage = m_count || m_fromTable ? Stage::Counting : Stage::FindingRange;
        partial.progress = static_cast<double>(done) / static_cast<double>(m_info.pixels);
        m_progress.onPartial(std::move(partial));
        // With millions of bins a partial result is costly. It gets at most a tenth of the time.
        m_nextPartial = began + std::max(interval, 10 * (m_clock.seconds() - began));
    }

    Result resultOf(const DatasetStats& stats, Timing& timing) {
        Execution execution = stats.execution;
        std::optional<Histogram> histogram;
        if (m_count) {
            histogram = m_count->read(timing);
            execution = executionOf(m_count->plan(), m_feed.device());
            execution.reliable = m_method.info().reliable;
            const std::uint64_t summarized = m_statsPass ? m_statsPass->summarizedPixels() : m_info.pixels;
            subtractLeftOut(*histogram, m_info, stats.summaries,
                            summarized == m_count->pixels()
                                ? 1
                                : static_cast<double>(m_count->pixels()) / static_cast<double>(summarized));
        } else if (stats.values) {
            histogram =
                stats.values->binned(m_bins ? *m_bins : chooseBins(m_options, m_info.type, judged(stats.summaries)));
            subtractLeftOut(*histogram, m_info, stats.summaries, 1);
        } else {
            histogram = m_provisional;
            execution.plan = m_provisionalPlan;
        }
        Result result{m_info,         std::move(histogram).value(),      stats.summaries, stats.values, execution,
                      m_info.notices, m_options.exact && !m_options.zoom};
        result.extent = extentOf(m_options, m_info.type, judged(stats.summaries));
        result.channel = m_channel;
        result.grid = m_grid;
        if (const std::optional<Tiling> order = std::exchange(result.source.tileOrder, std::nullopt)) {
            for (Summary& summary : result.summaries) {
                for (std::optional<Extreme>* const extreme : {&summary.min, &summary.max}) {
                    if (*extreme) {
                        (*extreme)->index = order->inRowOrder((*extreme)->index);
                    }
                }
            }
        }
        return result;
    }

    const DatasetInfo& m_info;
    std::optional<DatasetStats>& m_stats;
    ChunkFeed& m_feed;
    const Request& m_request;
    const Progress<Result>& m_progress;
    const Method& m_method;
    BinOptions m_options;
    bool m_needsExtremes;
    std::optional<unsigned> m_channel;
    ValueGrid m_grid;
    bool m_fromTable = false;
    std::optional<BinSpec> m_bins; ///< Where they do not depend on the data.
    std::optional<StatsPass> m_statsPass;
    std::optional<SlicedCount> m_count;
    std::optional<Histogram> m_provisional;
    Plan m_provisionalPlan;
    Timing m_timing;
    Timing m_unreported;
    Clock m_clock;
    double m_nextPartial = 1.0 / 30; // A count that ends sooner shows only its result.
};

} // namespace

Request withAutoMethod(Request request) {
    request.method = "auto";
    request.settings.clear();
    return request;
}

Result countOpenData(OpenData& data, const Request& request, const Progress<Result>& progress) {
    // Only the host has the flags, so it gathers the statistics, and the device then only counts.
    if (data.dataset->info().leftOut.flagged && data.feed.value().device() != nullptr && !data.stats) {
        ChunkFeed onHost(*data.dataset, nullptr, false);
        const Request first = withAutoMethod(request);
        Counting(data, onHost, first, progress).run();
    }
    return Counting(data, data.feed.value(), request, progress).run();
}

std::optional<Result> rebinned(const Result& last, const Request& request) {
    class Absent final : public Dataset {
    public:
        using Dataset::Dataset;
        void read(std::uint64_t /*first*/, std::uint64_t /*count*/, std::byte* /*target*/) override {
            throw Error("These bins need the data.");
        }
    };
    Request same = request;
    same.bins = last.request.bins;
    if (same != last.request || request.method != "auto" || !last.values || !last.whole ||
        !hasValueTable(last.source)) {
        return std::nullopt;
    }
    validate(request.bins);
    const Clock clock;
    OpenData data;
    data.replace(std::make_shared<Absent>(last.source));
    data.stats = DatasetStats{last.summaries, last.values, {}};
    data.stats->analysis = last.analysis;
    data.stats->analyzedChannel = last.channel;
    data.grids[last.channel] = last.grid;
    data.feed.emplace(*data.dataset, nullptr, false);
    Result result = countOpenData(data, request, {});
    result.request = request;
    result.whole = last.whole;
    result.execution = last.execution;
    result.execution.timing = {.total = clock.seconds()};
    result.execution.rebinned = true;
    return result;
}

} // namespace warptally
