#include "app/charts/chart_content.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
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

/// Each of its channels that shows, with the channel on show that it goes with.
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
    return joinedByDots(parts);
}

bool mayComb(const Result& result) {
    return std::ranges::count(result.notices, Diagnostic::Comb, &Diagnostic::kind) != 0;
}

QString caveatsOf(const Result& result, const std::vector<unsigned>& channels) {
    return joinedByDots({omissionsOf(result, channels), mayComb(result) ? "These bins may invent a comb" : ""});
}

QString pinOmissionsOf(const ChartContent& content) {
    QStringList parts;
    for (const Pinned& pin : content.zoom ? std::vector<Pinned>() : content.pins) {
        std::vector<unsigned> channels;
        for (const auto& [channel, beside] : shownChannelsOf(pin, content)) {
            channels.push_back(channel);
        }
        if (const QString omissions = omissionsOf(*pin.result, channels); !omissions.isEmpty()) {
            parts += "In " + pin.name + ", " + omissions;
        }
    }
    return joinedByDots(parts);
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

Captions captionsOf(const ChartContent& content, const std::vector<ChartTrace>& traces) {
    const Result& result = *content.result;
    Captions captions{(content.showsFullScale() ? "Share of full scale" : valueTitleOf(result.source)) + ", in " +
                          qt(counted(result.histogram.bins().size(), "bin")),
                      QString(content.showsShares() ? "Share of samples" : "Samples") +
                          (content.style.running ? ", running sum" : ""),
                      (content.showsDifference() ? content.pins[0].name + " minus " : "") + qt(describeSubject(result)),
                      {},
                      joinedByDots({caveatsOf(result, content.channels), pinOmissionsOf(content)})};
    for (const ChartTrace& trace : traces) {
        if (traces.size() > 1 || result.source.channels.size() > 1 || result.subset().luma) {
            captions.legend.emplace_back(trace.name, trace.swatch);
        }
    }
    return captions;
}

QString valueTitleOf(const DatasetInfo& info) {
    const std::string name = info.content == Content::Table ? printable(info.channels.front().name) : "Value";
    return qt(info.unit().empty() ? name : name + " (" + printable(info.unit()) + ")");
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
        if (!content.showsDifference()) {
            reading.lines.push_back(
                {trace.name, qt(grouped(count)), qt(percent(shareIn(*trace.result, trace.channel, count)))});
            continue;
        }
        const std::uint64_t before = sumOf(trace.series.minus, bar, running);
        const double change =
            shareIn(*trace.result, trace.channel, count) - shareIn(*content.result, trace.beside, before);
        const char* const sign = change < 0 ? "−" : "+";
        reading.lines.push_back({trace.name, qt(grouped(before) + " → " + grouped(count)),
                                 change == 0 ? "0%" : sign + qt(percent(std::abs(change)))});
    }
    return reading;
}

} // namespace warptally
