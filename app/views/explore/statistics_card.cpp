#include "app/views/explore/statistics_card.h"

#include "app/charts/chart_text.h"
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

Cell beyondTheBins() {
    return {"–", "It is estimated from the bins, and may lie outside them."};
}

Place placeOf(const Result& result, const Extreme& extreme) {
    return placeOf(result.source, result.subset(), extreme.index);
}

/// One channel of one file.
struct Column {
    const Result& result;
    unsigned channel;
    const Analysis* analysis; ///< May be null.
    Inspection* inspection;   ///< Null where its data is not on show.
    Cell heading;

    const CountIndex& index() const { return result.indexes.at(channel); }
    const Summary& summary() const { return result.summaries[channel]; }
    std::uint64_t outside(Outside which) const { return result.histogram.outside(channel, which); }

    const Profile* profile() const {
        const bool known = analysis != nullptr && channel < analysis->profiles.size() &&
                           !analysis->profiles[channel].percentiles.empty();
        return known ? &analysis->profiles[channel] : nullptr;
    }

    Cell exact(Value value) const {
        return {qt(describeExtreme(value, result.source.type, summary())), qt(readable(value, 17))};
    }

    Cell estimate(Value value, const char* how = "Estimated from the bins.") const {
        const Summary& all = summary();
        return {"≈ " + qt(readable(all.min && all.max ? std::clamp(value, all.min->value, all.max->value) : value, 4)),
                how};
    }

    Cell extreme(const std::optional<Extreme>& end) const {
        Cell cell = end ? exact(end->value) : nothing();
        if (end && inspection != nullptr && result.whole) {
            const Place place = placeOf(result, *end);
            cell.toolTip += ", first at " + qt(describePlace(result.whole->info, place)) + ". Click to go there.";
            cell.onClick = [shown = inspection, place] { shown->goTo(place); };
        }
        return cell;
    }

    Cell percentile(std::size_t which) const {
        if (const Profile* const known = profile()) {
            const Value value = known->percentiles[which];
            return analysis->estimated ? estimate(value, "It is still being refined.") : exact(value);
        }
        const std::span<const std::uint64_t> counts = result.histogram.counts(channel);
        const std::span<const double> edges = result.histogram.bins().edges();
        const auto finite = static_cast<double>(index().sumBefore(counts, counts.size()) + outside(kernels::Below) +
                                                outside(kernels::Above));
        const double toPass = finite * perMilles.at(which) / 1000 - static_cast<double>(outside(kernels::Below));
        if (const std::size_t bin = index().binReaching(counts, toPass); toPass > 0 && bin < counts.size()) {
            const double within = toPass - static_cast<double>(index().sumBefore(counts, bin));
            return estimate(std::lerp(edges[bin], edges[bin + 1], within / static_cast<double>(counts[bin])));
        }
        return finite == 0 ? nothing() : beyondTheBins();
    }

    Cell mode() const {
        if (const Profile* const known = profile(); known != nullptr && known->mode) {
            return {exact(*known->mode).text, "The commonest single value, which need not be in the tallest bin."};
        }
        if (const Profile* const known = profile(); known != nullptr && known->peak.count > 1) {
            // No other value can be commoner than what its slot holds.
            const unsigned own = result.histogram.bins().exactSlotOf(known->peak.value);
            const std::span<const std::uint64_t> counters = result.histogram.counters(channel);
            const unsigned bins = result.histogram.bins().size();
            std::uint64_t rival =
                std::max(index().peak(counters, 0, std::min(own, bins)), index().peak(counters, own + 1, bins));
            for (const unsigned slot : {own, bins + kernels::Below, bins + kernels::Above}) {
                rival =
                    std::max(rival, counters[slot] - (slot == own ? std::min(counters[slot], known->peak.count) : 0));
            }
            if (known->peak.count > rival) {
                return {exact(known->peak.value).text,
                        qt("The commonest single value, with " + counted(known->peak.count, "sample") + ".")};
            }
        }
        const std::span<const std::uint64_t> counts = result.histogram.counts(channel);
        const auto tallest = counts.begin() + static_cast<std::ptrdiff_t>(index().tallestBin(counts));
        const auto edge = result.histogram.bins().edges().begin() + (tallest - counts.begin());
        if (std::max(outside(kernels::Below), outside(kernels::Above)) > *tallest) {
            return beyondTheBins();
        }
        const auto bin = static_cast<unsigned>(tallest - counts.begin());
        if (const std::optional<Value> only = onlyValueOf(result.source.type, result.histogram.bins(), bin);
            only && *tallest != 0) {
            return {exact(*only).text, "The only value in the tallest bin."};
        }
        if (*tallest != 0 && !isFloat(result.source.type)) { // The middle of a bin of tokens says nothing of them.
            return {"≈ " + qt(describeBins(result, bin, bin)),
                    "The tallest bin. Top values has the commonest single value."};
        }
        return *tallest == 0 ? nothing() : estimate(std::midpoint(edge[0], edge[1]), "The middle of the tallest bin.");
    }

    std::vector<Cell> statistics() const {
        const auto moment = [&](const std::string& text, Value value) {
            return summary().finite == 0 ? nothing() : Cell{qt(text), qt(rounded(value, 15))};
        };
        const double deviation = summary().standardDeviation();
        const std::optional<Evenness> evenness = index().evenness();
        const auto [entropy, chiSquare] = evenness.value_or(Evenness{});
        return {extreme(summary().min),
                extreme(summary().max),
                moment(describeMean(summary(), result.source.type, 4), summary().mean),
                moment(rounded(deviation, 4), deviation),
                percentile(medianIndex),
                mode(),
                evenness ? Cell{QString::number(entropy, 'f', 2), "In bits, over the bins."} : nothing(),
                evenness
                    ? Cell{chiSquare < 1e5 ? qt(readable(chiSquare, 4)) : QString::number(chiSquare, 'e', 1),
                           qt(readable(chiSquare, 8) + ", against the same count in every bin. Chance gives about " +
                              grouped(result.histogram.bins().size() - 1) + ".")}
                    : nothing()};
    }

    std::vector<Cell> percentiles() const {
        std::vector<Cell> cells;
        for (std::size_t which = 0; which < perMilles.size(); ++which) {
            if (which != medianIndex) {
                cells.push_back(percentile(which));
            }
        }
        return cells;
    }

    /// Where every sample went.
    std::vector<Cell> account() const {
        const std::span<const std::uint64_t> counters = result.histogram.counters(channel);
        const std::span<const std::uint64_t> others = counters.last(kernels::OutsideSlots);
        const std::uint64_t samples = result.samples(channel);
        std::vector<Cell> cells{{qt(grouped(result.leftOut(channel)))},
                                {qt(grouped(samples))},
                                {qt(grouped(samples - std::reduce(others.begin(), others.end())))}};
        if (inspection != nullptr && result.whole && result.leftOut(channel) != 0) {
            cells[0].toolTip = "Click to see where.";
            cells[0].onClick = [shown = inspection,
                                all = ValueSelection{"Left out", result.source.type, {channel}, {}, true}] {
                shown->select(all);
            };
        }
        for (const std::uint64_t count : others) {
            cells.push_back({qt(grouped(count)), {}, count == 0 ? QColor() : theme().warning});
        }
        return cells;
    }
};

/// With one channel on show, what is pinned stands beside it.
std::vector<Column> columnsOf(const ChartContent& content, const Analysis* analysis, Inspection& inspection) {
    const Result& result = *content.result;
    std::vector<Column> columns;
    for (const unsigned channel : content.channels) {
        const Channel& named = result.source.channels[channel];
        columns.push_back({result,
                           channel,
                           analysis,
                           &inspection,
                           {shortChannelName(named), qt(printable(named.name)),
                            theme().channelColor(result.source.channels, channel)}});
    }
    if (content.channels.size() != 1 || content.pins.empty()) {
        return columns;
    }
    columns[0].heading = {"Open", qt(describeSubject(result)), columns[0].heading.color};
    ChartContent sideBySide = content;
    sideBySide.mode = PinMode::Counts;
    for (const ChartTrace& trace : tracesOf(sideBySide)) {
        if (trace.pin != nullptr) {
            columns.push_back({*trace.result,
                               trace.channel,
                               trace.result->analysis.get(),
                               nullptr,
                               {QString("Pin %1").arg(columns.size()), trace.name, trace.swatch.color}});
        }
    }
    return columns;
}

std::vector<FactTable::Line> linesOf(const QStringList& names, const std::vector<Column>& columns,
                                     std::vector<Cell> (Column::*cellsOf)() const) {
    std::vector<FactTable::Line> lines{{{""}}};
    for (const QString& name : names) {
        lines.push_back({{name, name.startsWith("Entropy") ? "Of the counts in the bins, in bits." : ""}});
    }
    for (const Column& column : columns) {
        const std::vector<Cell> cells = (column.*cellsOf)();
        lines.front().push_back(column.heading);
        for (std::size_t row = 1; row < lines.size(); ++row) {
            lines[row].push_back(cells[row - 1]);
        }
    }
    if (columns.size() == 1 && columns[0].result.source.channels.size() == 1) {
        lines.erase(lines.begin());
    }
    return lines;
}

} // namespace

StatisticsCard::StatisticsCard(Inspection& inspection) : TabCard("Figures"), m_inspection(inspection) {
    for (FactTable* const table : {m_statistics, m_percentiles, m_account}) {
        addPage(table->objectName(), makeScroller(table, "page"));
    }
    tabs()->setElideMode(Qt::ElideNone);
    onThemeChange(this, [this] { refresh(); });
    connect(&inspection, &Inspection::changed, this, [this] {
        if (m_inspection.analysis() != m_analysis) {
            refresh();
        }
    });
}

void StatisticsCard::setContent(const ChartContent& content) {
    if (content.result != m_content.result || content.pins != m_content.pins ||
        content.channels != m_content.channels) {
        m_content = content;
        refresh();
    }
}

void StatisticsCard::goToExtreme(bool greatest) {
    Summary all;
    for (const unsigned channel : m_content.channels) {
        all.append(m_content.result->summaries[channel]);
    }
    if (const std::optional<Extreme>& end = greatest ? all.max : all.min; end && m_content.result->whole) {
        m_inspection.goTo(placeOf(*m_content.result, *end));
    }
}

void StatisticsCard::refresh() {
    m_analysis = m_inspection.analysis();
    if (!m_content.result) {
        return;
    }
    const Analysis* const analysis =
        m_inspection.isAbout(*m_content.result) ? m_analysis.get() : m_content.result->analysis.get();
    const std::vector<Column> columns = columnsOf(m_content, analysis, m_inspection);
    const bool isZoomed = m_content.result->request.bins.zoom.has_value();
    QStringList names{"Minimum",
                      "Maximum",
                      "Mean",
                      "Std. deviation",
                      "Median",
                      "Mode",
                      isZoomed ? "Entropy in view" : "Entropy of bins"};
    if (const DatasetInfo& info = m_content.result->source; info.content == Content::Bytes && bytesOf(info.type) == 1) {
        names += isZoomed ? "χ² in view" : "Chi-square";
    }
    m_statistics->setLines(linesOf(names, columns, &Column::statistics));
    names.clear();
    for (std::size_t index = 0; index < perMilles.size(); ++index) {
        names += qt(percentileName(index)) + "%";
    }
    names.removeAt(medianIndex);
    m_percentiles->setLines(linesOf(names, columns, &Column::percentiles));
    names = QStringList{"Left out", "Counted", "In the bins", "Below", "Above", "NaN", "+∞", "−∞"};
    const bool anyFloat =
        std::ranges::any_of(columns, [](const Column& column) { return isFloat(column.result.source.type); });
    m_account->setLines(linesOf(names.first(anyFloat ? names.size() : 5), columns, &Column::account));
}

} // namespace warptally
