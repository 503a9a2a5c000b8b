#include "app/views/compare/race_table.h"

#include "app/views/compare/phases.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"

#include <QPainter>

#include <cmath>

namespace warptally {
namespace {

/// The one scale of all bars: of seconds for the sections that are as large as the first, or else of GB/s.
Scale scaleOf(const std::vector<RaceTable::Section>& sections, bool endToEnd) {
    double longest = 0;
    double shortest = std::numeric_limits<double>::max();
    double ceiling = 0;
    std::array<bool, 2> places{};
    for (const RaceTable::Section& section : sections) {
        const CaseResult& result = section.result;
        ceiling = std::max(ceiling, result.ceiling ? result.ceiling->gigabytesPerSecond() : 0);
        for (const Row& row : result.rows) {
            if (row.ran() && (!endToEnd || result.bytes == sections.front().result.bytes)) {
                const double length = endToEnd ? result.endToEndSeconds(row) : row.gigabytesPerSecond();
                longest = std::max(longest, length);
                shortest = std::min(shortest, std::max(length, 1e-3));
                places.at(row.onGpu ? 1 : 0) = true;
            }
        }
    }
    // Beside a card's bars, a CPU's would be slivers. So would all, beside a ceiling that none comes near.
    if (!endToEnd && places[0] && places[1]) {
        return {std::pow(10.0, std::floor(std::log10(shortest / 1.5))), std::max(longest, ceiling), true};
    }
    return {0, std::max({longest, !endToEnd && longest > ceiling / 10 ? ceiling : 0, 1e-12})};
}

/// The last tick names the read ceiling, where the scale ends on one.
std::vector<Tick> decadesOf(const Scale& scale, const std::vector<RaceTable::Section>& sections) {
    std::vector<Tick> ticks = ticksFor(scale, 12, TickSteps::Decimal);
    if (std::ranges::any_of(sections, [&](const RaceTable::Section& section) {
            return section.result.ceiling && section.result.ceiling->gigabytesPerSecond() == scale.high;
        })) {
        ticks.push_back({1, "ceiling", scale.high});
    }
    return ticks;
}

/// A loaded run may have a method that this program lacks.
QString describeConfig(const MethodConfig& config) {
    const auto& methods = allMethods();
    const auto method = std::ranges::find_if(methods, [&](const auto& one) { return one->id() == config.method; });
    return qt(config.label()) + (method == methods.end() ? "" : ": " + qt((*method)->info().summary));
}

} // namespace

RaceTable::RaceTable() : QTableWidget(0, Columns), m_header(new ScaleHeader(Bars, this)) {
    setName(this, "Race results");
    setHorizontalHeader(m_header);
    setItemDelegateForColumn(Bars, new BarDelegate(m_header));
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    const QStringList headings{"Method", "", "GB/s", "Spread", "Of ceiling", "vs CUB", "Grid × block", "Counts"};
    const QStringList widest{"podlozhnyuk256 tagged=1", "", "888 ms", "±88.8%", "Of ceiling", "88.88×", "8,888 × 8,888",
                             "  ✗ loses updates"};
    setHorizontalHeaderLabels(headings);
    for (int column = 0; column < Columns; ++column) {
        horizontalHeaderItem(column)->setTextAlignment(
            Qt::AlignVCenter | (column == Name || column == Counts ? Qt::AlignLeft : Qt::AlignRight));
        horizontalHeader()->setSectionResizeMode(column, column == Bars ? QHeaderView::Stretch : QHeaderView::Fixed);
        setColumnWidth(column, fontMetrics().horizontalAdvance(widest[column]) + 22);
    }
    horizontalHeaderItem(Counts)->setText("    Counts");
    horizontalHeaderItem(Variation)->setToolTip("Half the distance between the quartiles of the timed runs.");
    horizontalHeaderItem(OfCeiling)->setToolTip("The read ceiling is a kernel that only reads the same data.");
    horizontalHeaderItem(ToPeer)->setToolTip("Times as fast as the histogram of CUB, NVIDIA's own library.");
    horizontalHeaderItem(Launch)->setToolTip("The blocks that were launched, and the threads in each.");
    horizontalHeaderItem(Counts)->setToolTip("Whether every count equals the CPU's.");
    horizontalHeader()->setSectionsClickable(false);
}

QTableWidgetItem* RaceTable::put(int column, const QString& text, const QColor& color, const QString& toolTip) {
    auto* item = new QTableWidgetItem(text);
    item->setForeground(color);
    item->setToolTip(plainToolTip(toolTip));
    item->setTextAlignment(Qt::AlignVCenter | (column <= Bars || column == Counts ? Qt::AlignLeft : Qt::AlignRight));
    setItem(rowCount() - 1, column, item);
    return item;
}

void RaceTable::setSections(const std::vector<Section>& sections, bool endToEnd, const QString& emptyText) {
    m_emptyText = emptyText;
    clearSpans();
    setRowCount(0);
    horizontalHeader()->setVisible(!sections.empty());
    horizontalHeaderItem(Speed)->setText(endToEnd ? "Time" : "GB/s");
    const Scale scale = scaleOf(sections, endToEnd);
    const double ceiling =
        sections.size() == 1 && sections[0].result.ceiling ? sections[0].result.ceiling->gigabytesPerSecond() : 0;
    const bool endsAtCeiling = !scale.logarithmic && !endToEnd && ceiling > 0 && ceiling <= scale.high;
    horizontalHeaderItem(Bars)->setText(endsAtCeiling ? qt("Read ceiling " + readable(ceiling, 3) + " GB/s ") : "");
    horizontalHeaderItem(Bars)->setToolTip(
        scale.logarithmic ? qt("A logarithmic scale, from " + readable(scale.low) + " GB/s.") : "");
    m_header->setTicks(scale.logarithmic ? decadesOf(scale, sections) : std::vector<Tick>());
    for (const int column : {Variation, OfCeiling, ToPeer}) {
        setColumnHidden(column, endToEnd); // They are of the kernel alone.
    }
    for (const Section& section : sections) {
        const CaseResult& result = section.result;
        insertRow(rowCount());
        put(Name, section.heading, theme().text, section.heading)->setFont(boldOf(font()));
        setSpan(rowCount() - 1, Name, 1, Columns);

        std::vector<Row> rows = result.rows;
        const auto time = [&](const Row& row) {
            return endToEnd ? result.endToEndSeconds(row) : result.countSeconds(row);
        };
        std::ranges::stable_sort(rows, {}, [&](const Row& row) { return std::pair(!row.ran(), time(row)); });
        const bool isDrawn = !endToEnd || result.bytes == sections.front().result.bytes;
        const auto winner = std::ranges::find(rows, Verdict::Exact, &Row::verdict);
        for (auto row = rows.begin(); row != rows.end(); ++row) {
            addRow(result, *row, endToEnd, isDrawn ? std::optional(scale) : std::nullopt, row == winner);
        }
    }
    viewport()->update();
}

void RaceTable::addRow(const CaseResult& result, const Row& row, bool endToEnd, const std::optional<Scale>& scale,
                       bool wins) {
    insertRow(rowCount());
    const RowText text = rowText(result, row);
    const QString remark = qt(text.remark).trimmed();
    put(Name, qt(row.config.label()), row.ran() ? theme().text : theme().muted, describeConfig(row.config));
    if (!row.ran()) {
        put(Bars, remark, theme().muted, remark);
        setSpan(rowCount() - 1, Bars, 1, Columns - Bars);
        return;
    }
    const std::array phases{result.readSeconds, row.onGpu ? result.uploadSeconds : 0, result.countSeconds(row),
                            row.downloadSeconds};
    const QString times = qt((result.synthetic ? "Generate " : "Read ") + duration(phases[0]) +
                             (row.onGpu ? ", upload " + duration(phases[1]) : "") + ", count " + duration(phases[2]) +
                             (row.onGpu ? ", download " + duration(phases[3]) : "") + ". ");
    QTableWidgetItem* const bar = put(Bars, {}, theme().text, times + remark);
    bar->setData(Remark, remark);
    if (!scale) {
        put(Bars, qt(" For " + byteSize(result.bytes) + ", so not drawn"), theme().muted, times + remark);
    } else if (endToEnd) {
        bar->setData(Lengths, QVariantList{scale->placeOf(phases[0]), scale->placeOf(phases[1]),
                                           scale->placeOf(phases[2]), scale->placeOf(phases[3])});
        bar->setData(Colors, QVariantList{phaseColor(Phase::Read), phaseColor(Phase::Upload), phaseColor(Phase::Count),
                                          phaseColor(Phase::Download)});
    } else {
        const double ceiling = result.ceiling ? scale->placeOf(result.ceiling->gigabytesPerSecond()) : 0;
        const QColor ours = wins ? theme().accent : QColor(theme().dark ? 0x4b5c78 : 0xa9b8d0);
        bar->setData(Lengths, QVariantList{scale->placeOf(row.gigabytesPerSecond())});
        bar->setData(Colors, QVariantList{row.config.method == "cub" ? phaseColor(Phase::Upload) : ours});
        bar->setData(CeilingPlace, ceiling > 0 && ceiling <= 1 ? QVariant(ceiling) : QVariant());
    }
    put(Speed, qt(endToEnd ? duration(result.endToEndSeconds(row)) : text.speed), theme().text);
    put(Variation, qt(text.spread), theme().muted);
    put(OfCeiling, qt(text.ceiling), theme().text);
    put(ToPeer, qt(text.peer), theme().text);
    put(Launch, qt(text.launch), theme().text, qt(row.plan.launch.detail));
    const QString wrong = row.verdict == Verdict::Differs ? "    ✗ counts differ" : "    ✗ loses updates";
    const bool exact = row.verdict == Verdict::Exact;
    put(Counts, exact ? "    ✓ exact" : wrong, exact ? theme().good : theme().bad, qt(row.note));
}

void RaceTable::paintEvent(QPaintEvent* event) {
    QTableWidget::paintEvent(event);
    if (rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(theme().muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter, m_emptyText);
    }
}

} // namespace warptally
