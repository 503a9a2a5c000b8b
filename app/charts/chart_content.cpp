#include "app/charts/chart_content.h"

#include "app/widgets/text.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {
namespace {

Counts countsOf(const Result& result, unsigned channel, bool asShares) {
    return {result.histogram.counts(channel), result.histogram.outside(channel, kernels::Below),
            asShares ? 100 / std::max(static_cast<double>(result.samples(channel)), 1.0) : 1,
            &result.indexes.at(channel)};
}

} // namespace

std::optional<unsigned> counterpartOf(const Result& result, unsigned channel, const Result& other) {
    const Channels& names = other.source.channels;
    if (const auto named = std::ranges::find(names, result.source.channels[channel]); named != names.end()) {
        return named - names.begin();
    }
    return channel < names.size() ? std::optional(channel) : std::nullopt;
}

bool ChartContent::showsShares() const {
    return !pins.empty() &&
           (mode == PinMode::Shares || (showsDifference() && pins[0].result->samples(0) != result->samples(0)));
}

bool ChartContent::showsFullScale() const {
    return std::ranges::any_of(pins, [this](const Pinned& pin) {
        return pin.result->histogram.bins().high() != result->histogram.bins().high();
    });
}

Scale ChartContent::extent() const {
    const BinSpec& bins = result->histogram.bins();
    const Interval range = result->stage == Stage::FindingRange ? Interval{bins.low(), bins.high()} : result->extent;
    return {range.low, range.high,
            range.low > 0 && (result->request.bins.logarithmic || bins.spacing() == Spacing::Logarithmic)};
}

Scale ChartContent::view() const {
    return zoom ? Scale{zoom->low, zoom->high, extent().logarithmic && zoom->low > 0} : extent();
}

std::vector<std::pair<unsigned, unsigned>> shownChannelsOf(const Pinned& pin, const ChartContent& content) {
    if (pin.channel) {
        return {{*pin.channel, content.channels.front()}};
    }
    std::vector<std::pair<unsigned, unsigned>> pairs;
    for (const unsigned channel : content.channels) {
        if (const std::optional<unsigned> other = counterpartOf(*content.result, channel, *pin.result)) {
            pairs.emplace_back(*other, channel);
        }
    }
    return pairs;
}

std::vector<OtherColumn> pinnedColumnsOf(const ChartContent& content) {
    std::vector<OtherColumn> columns;
    for (const Pinned& pin : content.pins) {
        for (const auto& [channel, beside] : shownChannelsOf(pin, content)) {
            columns.push_back({pin.result.get(), channel});
        }
    }
    return columns;
}

std::vector<ChartTrace> tracesOf(const ChartContent& content) {
    const Result& result = *content.result;
    const Channels& channels = result.source.channels;
    const bool shares = content.showsShares();
    const bool alone = channels.size() == 1 && !result.subset().luma;
    const QString subject = qt(describeSubject(result));
    std::vector<ChartTrace> traces;
    QList<QColor> taken; // Also the colours of a few channels that are only named above the chart.
    for (unsigned channel = 0; channel < channels.size() && channels.size() <= 3; ++channel) {
        taken += theme().channelColor(channels, channel);
    }
    for (const unsigned channel : content.channels) {
        const QString name = qt(printable(channels[channel].name));
        taken += theme().channelColor(channels, channel);
        traces.push_back({{countsOf(result, channel, shares)},
                          content.pins.empty() ? (alone ? "samples" : name)
                          : alone              ? subject
                                               : name + " of " + subject,
                          qt(channels[channel].name),
                          {taken.back()},
                          &result,
                          channel,
                          channel});
    }
    traces.resize(content.showsDifference() ? 0 : traces.size());
    for (const Pinned& pin : content.pins) {
        const std::vector<std::pair<unsigned, unsigned>> shown = shownChannelsOf(pin, content);
        for (const auto& [channel, beside] : shown) {
            const Channels& own = pin.result->source.channels;
            ChartTrace trace{{countsOf(*pin.result, channel, shares)},
                             pin.channel || own.size() == 1 ? pin.name
                                                            : qt(printable(own[channel].name)) + " of " + pin.name,
                             qt(channels[beside].name),
                             {theme().channelColor(channels, beside)},
                             pin.result.get(),
                             channel,
                             beside,
                             &pin};
            if (content.showsDifference()) {
                trace.series.minus = countsOf(result, beside, shares);
                trace.name = alone ? "difference" : qt(printable(channels[beside].name));
            } else if (content.pins.size() == 1 && shown.size() > 1) {
                trace.swatch.isDashed = true;
            } else {
                trace.colorName = trace.name;
                taken += trace.swatch.color = theme().seriesColor(trace.name, taken);
            }
            traces.push_back(std::move(trace));
        }
    }
    return traces;
}

} // namespace warptally
