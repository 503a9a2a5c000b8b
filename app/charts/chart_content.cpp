#include "app/charts/chart_content.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"
#include "engine/report/count_table.h"
#include "engine/report/descriptions.h"

#include <numeric>

namespace warptally {
namespace {

Counts countsOf(const Result& result, unsigned channel, bool asShares) {
    return {result.histogram.counts(channel), result.histogram.outside(channel, kernels::Below),
            asShares ? 100 / std::max(static_cast<double>(result.samples(channel)), 1.0) : 1,
            &result.indexes.at(channel)};
}

std::uint64_t sumOf(const Counts& counts, const Bar& bar, bool running) {
    const std::uint64_t upToEnd = counts.index->sumBefore(counts.bins, bar.endBin);
    return running ? counts.below + upToEnd : upToEnd - counts.index->sumBefore(counts.bins, bar.firstBin);
}

double shareIn(const Result& result, unsigned channel, std::uint64_t count) {
    return static_cast<double>(count) * countsOf(result, channel, true).weight / 100;
}

std::uint64_t samplesOutside(const Result& result, const std::vector<unsigned>& channels) {
    std::uint64_t outside = 0;
    for (const unsigned channel : result.request.bins.zoom ? std::vector<unsigned>() : channels) {
        outside +=
            result.histogram.outside(channel, kernels::Below) + result.histogram.outside(channel, kernels::Above);
    }
    return outside;
}

} // namespace

bool ChartContent::showsShares() const {
    return overlay && (mode == OverlayMode::Shares || (showsDifference() && overlay->samples(0) != result->samples(0)));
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

std::vector<ChartTrace> tracesOf(const ChartContent& content) {
    const Result& result = *content.result;
    const bool shares = content.showsShares();
    std::vector<ChartTrace> traces;
    std::vector<ChartTrace> outlines;
    for (const unsigned channel : content.channels) {
        const QString name = qt(printable(result.source.channels[channel].name));
        const bool alone = result.source.channels.size() == 1 && !result.subset().luma;
        const Counts counts = countsOf(result, channel, shares);
        const auto other = content.overlay ? counterpartOf(result, channel, *content.overlay) : std::nullopt;
        if (!other) {
            traces.insert(traces.end(), content.showsDifference() ? 0 : 1,
                          {{counts}, channel, false, alone ? "samples" : name});
            continue;
        }
        const Counts overlaid = countsOf(*content.overlay, *other, shares);
        const QString file = qt(nameWithPart(content.overlay->source));
        if (content.showsDifference()) {
            traces.push_back({{overlaid, counts}, channel, false, alone ? "difference" : name});
        } else {
            traces.push_back({{counts}, channel, false, alone ? qt(shortName(result.source)) : name});
            outlines.push_back({{overlaid}, channel, true, alone ? file : name + " of " + file});
        }
    }
    traces.insert(traces.end(), outlines.begin(), outlines.end());
    return traces;
}

QString shortChannelName(const Channel& channel) {
    constexpr std::array letters{"R", "G", "B", "A", "C", "M", "Y", "K", "Gray"}; // In the order of ChannelRole.
    const auto role = static_cast<std::size_t>(channel.role);
    return role < letters.size()
               ? letters.at(role)
               : qt(printable(channel.name)).section(' ', channel.role == ChannelRole::Numbered ? 1 : 0);
}

QString valueLabel(Value value, ValueLabels labels) {
    static const std::map<Value, QString> named{{0, "NUL"}, {9, "TAB"}, {10, "LF"},
                                                {13, "CR"}, {32, "SP"}, {127, "DEL"}};
    if (labels == ValueLabels::Character && named.contains(value)) {
        return named.at(value);
    }
    if (labels == ValueLabels::Character && value > ' ' && value <= '~') {
        return QChar(static_cast<int>(value));
    }
    if (labels == ValueLabels::Decimal || std::abs(value) >= 0x1p64L) {
        return qt(readable(value));
    }
    return (value < 0 ? "-0x" : "0x") +
           QString::number(static_cast<quint64>(std::abs(value)), 16).toUpper().rightJustified(2, '0');
}

QString binsTitle(const ChartContent& content, unsigned first, unsigned last) {
    const Result& result = *content.result;
    const SampleType type = result.source.type;
    const QString values = qt(describeBins(result, first, last));
    QString title = (values.contains(" to ") ? "Values " : "Value ") + values;
    const bool isBytes = type == SampleType::U8 && result.source.height == 0;
    const std::optional<KeyRange> keys = keysOfBins(type, result.histogram.bins(), first, last);
    if (keys && !isFloat(type) && (isBytes || content.labels != ValueLabels::Decimal)) {
        const Value low = valueOfKey(type, keys->first);
        title += " · " + valueLabel(low, ValueLabels::Hex);
        if (keys->first != keys->last) {
            title += " to " + valueLabel(valueOfKey(type, keys->last), ValueLabels::Hex);
        } else if (const QString character = valueLabel(low, ValueLabels::Character);
                   isBytes && !character.startsWith("0x")) {
            title += " · " + (character.size() == 1 ? "“" + character + "”" : character);
        }
    }
    return title;
}

bool hasSamplesOutside(const Result& result, const std::vector<unsigned>& channels) {
    return samplesOutside(result, channels) != 0;
}

static QString omissionsOf(const Result& result, const std::vector<unsigned>& channels) {
    std::uint64_t samples = 0;
    std::uint64_t leftOut = 0;
    for (const unsigned channel : channels) {
        samples += result.samples(channel);
        leftOut += result.leftOut(channel);
    }
    QStringList parts;
    if (const std::uint64_t outside = samplesOutside(result, channels); outside != 0) {
        parts += qt(percent(static_cast<double>(outside) / static_cast<double>(samples))) +
                 " of the samples are outside the bins";
    }
    if (leftOut != 0) {
        parts += qt(counted(leftOut, "sample") + " left out, or " +
                    percent(static_cast<double>(leftOut) / static_cast<double>(samples + leftOut)));
    }
    return parts.join("   ·   ");
}

bool mayComb(const Result& result) {
    return std::ranges::count(result.notices, Diagnostic::Comb, &Diagnostic::kind) != 0;
}

QString caveatsOf(const Result& result, const std::vector<unsigned>& channels) {
    QStringList parts{omissionsOf(result, channels), mayComb(result) ? "These bins may invent a comb" : ""};
    parts.removeAll("");
    return parts.join("   ·   ");
}

std::vector<unsigned> overlayChannelsOf(const ChartContent& content) {
    std::vector<unsigned> channels;
    for (const unsigned channel : content.overlay && !content.zoom ? content.channels : std::vector<unsigned>()) {
        if (const std::optional<unsigned> other = counterpartOf(*content.result, channel, *content.overlay)) {
            channels.push_back(*other);
        }
    }
    return channels;
}

QString overlayOmissionsOf(const ChartContent& content) {
    const QString omissions = content.overlay ? omissionsOf(*content.overlay, overlayChannelsOf(content)) : "";
    return omissions.isEmpty() ? omissions : "In " + qt(shortName(content.overlay->source)) + ", " + omissions;
}

BarReading readingOf(const ChartContent& content, const std::vector<ChartTrace>& traces, const Bar& bar) {
    const bool running = content.style.running;
    BarReading reading{binsTitle(content, bar.firstBin, bar.endBin - 1), {}};
    if (running) {
        reading.title += ", and all below";
    } else if (bar.endBin - bar.firstBin > 1) {
        reading.title += " (" + qt(counted(bar.endBin - bar.firstBin, "bin")) + ")";
    }
    for (const ChartTrace& trace : traces) {
        const std::uint64_t count = sumOf(trace.series.counts, bar, running);
        const unsigned other =
            content.overlay ? counterpartOf(*content.result, trace.channel, *content.overlay).value_or(0) : 0;
        if (!content.showsDifference()) {
            reading.lines.push_back({trace.name, qt(grouped(count)),
                                     qt(percent(trace.outline ? shareIn(*content.overlay, other, count)
                                                              : shareIn(*content.result, trace.channel, count)))});
            continue;
        }
        const std::uint64_t before = sumOf(trace.series.minus, bar, running);
        const double change = shareIn(*content.overlay, other, count) - shareIn(*content.result, trace.channel, before);
        const char* const sign = change < 0 ? "−" : "+";
        reading.lines.push_back({trace.name, qt(grouped(before) + " → " + grouped(count)),
                                 change == 0 ? "0%" : sign + qt(percent(std::abs(change)))});
    }
    return reading;
}

} // namespace warptally
