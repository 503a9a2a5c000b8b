#include "app/views/explore/statistics.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <numeric>

namespace warptally {
namespace {

using Cell = FactTable::Cell;

Cell nothing() {
    return {"–"};
}

std::vector<FactTable::Line> namedLines(const QStringList& names) {
    std::vector<FactTable::Line> lines;
    for (const QString& name : names) {
        lines.push_back({{name}});
    }
    return lines;
}

void addColumn(std::vector<FactTable::Line>& lines, const DatasetInfo& info, unsigned channel,
               const std::vector<Cell>& cells) {
    const QString heading = info.channels.size() == 1 ? "" : shortChannelName(info.channels[channel]);
    lines.front().push_back({heading, qt(info.channels[channel]), theme().channelColor(info.channels, channel)});
    for (std::size_t row = 0; row < cells.size(); ++row) {
        lines[row + 1].push_back(cells[row]);
    }
}

Cell extremeCell(const Result& result, unsigned channel, const std::optional<Extreme>& extreme) {
    const DatasetInfo& info = result.source;
    if (!extreme) {
        return nothing();
    }
    const std::uint64_t index = extreme->index;
    const std::string place = info.height != 0
                                  ? "x " + grouped(index % info.width) + ", y " + grouped(index / info.width)
                                  : "byte " + grouped(info.firstByte + index * info.pixelBytes() +
                                                      std::uint64_t{channel} * bytesOf(info.type));
    return {qt(describeExtreme(extreme->value, info.type, result.summaries[channel])), qt("First at " + place)};
}

Cell estimate(double value, const Summary& summary) {
    const Value possible =
        summary.min && summary.max ? std::clamp<Value>(value, summary.min->value, summary.max->value) : value;
    return {"≈ " + qt(readable(possible, 4)), "Estimated from the bins."};
}

Cell beyondTheBins() {
    return {"–", "It is estimated from the bins, and may lie outside them. Widen the range."};
}

Cell medianCell(const Result& result, unsigned channel) {
    if (result.values) {
        const std::optional<Value> median = result.values->median(channel);
        return median ? Cell{qt(describeValue(*median, result.source.type))} : nothing();
    }
    const Histogram& histogram = result.histogram;
    const std::span<const std::uint64_t> counts = histogram.counts(channel);
    const auto below = static_cast<double>(histogram.outside(channel, kernels::Below));
    const auto rest =
        static_cast<double>(std::reduce(counts.begin(), counts.end(), histogram.outside(channel, kernels::Above)));
    double toPass = (below + rest) / 2 - below;
    for (std::size_t bin = 0; bin < counts.size() && toPass > 0; ++bin) {
        const auto count = static_cast<double>(counts[bin]);
        if (toPass <= count) {
            const double within =
                std::lerp(histogram.bins().edges()[bin], histogram.bins().edges()[bin + 1], toPass / count);
            return estimate(within, result.summaries[channel]);
        }
        toPass -= count;
    }
    return below + rest == 0 ? nothing() : beyondTheBins();
}

Cell modeCell(const Result& result, unsigned channel) {
    if (result.values) {
        const std::optional<Value> mode = result.values->mode(channel);
        return mode ? Cell{qt(describeValue(*mode, result.source.type)),
                           "The commonest single value, which need not be in the tallest bin."}
                    : nothing();
    }
    const std::span<const std::uint64_t> counts = result.histogram.counts(channel);
    const auto tallest = std::ranges::max_element(counts);
    const auto edge = result.histogram.bins().edges().begin() + (tallest - counts.begin());
    if (std::max(result.histogram.outside(channel, kernels::Below), result.histogram.outside(channel, kernels::Above)) >
        *tallest) {
        return beyondTheBins();
    }
    return *tallest == 0 ? nothing() : estimate(std::midpoint(edge[0], edge[1]), result.summaries[channel]);
}

} // namespace

QString shortChannelName(const std::string& name) {
    static const std::map<std::string, QString> letters{{"red", "R"},    {"green", "G"}, {"blue", "B"},
                                                        {"alpha", "A"},  {"cyan", "C"},  {"magenta", "M"},
                                                        {"yellow", "Y"}, {"black", "K"}, {"gray", "Gray"}};
    return letters.contains(name) ? letters.at(name) : qt(name).remove("channel ");
}

std::vector<FactTable::Line> statisticsLines(const Result& result, const std::vector<unsigned>& channels) {
    auto lines =
        namedLines({"Statistics", "Minimum", "Maximum", "Mean", "Std. deviation", "Median", "Mode", "Entropy, bits"});
    for (const unsigned channel : channels) {
        const Summary& summary = result.summaries[channel];
        const auto moment = [&](Value value) {
            return summary.finite == 0 ? nothing() : Cell{qt(readable(value, 4)), qt(readable(value, 15))};
        };
        const std::optional<double> entropy = result.histogram.entropy(channel);
        addColumn(lines, result.source, channel,
                  {extremeCell(result, channel, summary.min), extremeCell(result, channel, summary.max),
                   moment(summary.mean), moment(summary.standardDeviation()), medianCell(result, channel),
                   modeCell(result, channel),
                   entropy ? Cell{QString::number(*entropy, 'f', 2), "Over the bins."} : nothing()});
    }
    return lines;
}

std::vector<FactTable::Line> accountLines(const Result& result, const std::vector<unsigned>& channels) {
    auto lines = namedLines({"Samples", "Counted", "In the bins", "Below", "Above"});
    if (isFloat(result.source.type)) {
        lines.insert(lines.end(), {{{"NaN"}}, {{"+∞"}}, {{"−∞"}}});
    }
    for (const unsigned channel : channels) {
        const std::span<const std::uint64_t> counts = result.histogram.counts(channel);
        std::vector<Cell> cells{{qt(grouped(result.histogram.samples(channel)))},
                                {qt(grouped(std::reduce(counts.begin(), counts.end())))}};
        for (unsigned which = 0; cells.size() + 1 < lines.size(); ++which) {
            const std::uint64_t count = result.histogram.outside(channel, Outside{which});
            cells.push_back({qt(grouped(count)), {}, count == 0 ? QColor() : theme().warning});
        }
        addColumn(lines, result.source, channel, cells);
    }
    return lines;
}

} // namespace warptally
