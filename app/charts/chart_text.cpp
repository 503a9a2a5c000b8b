#include "app/charts/chart_text.h"

#include "app/widgets/text.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <cmath>
#include <map>

namespace warptally {
namespace {

std::uint64_t sumOf(const Counts& counts, const Bar& bar, bool running) {
    const std::uint64_t upToEnd = counts.index->sumBefore(counts.bins, bar.endBin);
    return running ? counts.below + upToEnd : upToEnd - counts.index->sumBefore(counts.bins, bar.firstBin);
}

double shareIn(const Result& result, unsigned channel, std::uint64_t count) {
    return static_cast<double>(count) / std::max(static_cast<double>(result.samples(channel)), 1.0);
}

std::uint64_t samplesOutside(const Result& result, const std::vector<unsigned>& channels) {
    std::uint64_t outside = 0;
    for (const unsigned channel : result.request.bins.zoom ? std::vector<unsigned>() : channels) {
        outside +=
            result.histogram.outside(channel, kernels::Below) + result.histogram.outside(channel, kernels::Above);
    }
    return outside;
}

std::vector<unsigned> ownChannelsOf(const Pinned& pin, const ChartContent& content) {
    std::vector<unsigned> channels;
    for (const auto& [channel, beside] : shownChannelsOf(pin, content)) {
        channels.push_back(channel);
    }
    return channels;
}

QString omissionsOf(const Result& result, const std::vector<unsigned>& channels) {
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

} // namespace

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

bool pinsHaveSamplesOutside(const ChartContent& content) {
    return !content.zoom && std::ranges::any_of(content.pins, [&](const Pinned& pin) {
        return hasSamplesOutside(*pin.result, ownChannelsOf(pin, content));
    });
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
        if (const QString omissions = omissionsOf(*pin.result, ownChannelsOf(pin, content)); !omissions.isEmpty()) {
            parts += "In " + pin.name + ", " + omissions;
        }
    }
    return joinedByDots(parts);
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
