#include "app/charts/sweep_chart.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QLineSeries>
#include <QToolTip>

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

QString labelOf(const SweepLine& line) {
    const char* const unlessExact = line.verdict == Verdict::Unreliable ? " (loses counts)" : " (counts differ)";
    return qt(line.name) + (line.verdict == Verdict::Exact ? "" : unlessExact);
}

} // namespace

QColor methodColor(const std::string& name) {
    const std::string id = name.substr(0, name.find(' '));
    if (id != name) {
        return methodColor(id).darker(120 + 20 * (name.back() % 3)); // A variant, with parameters.
    }
    const std::map<std::string, QColor> fixed{
        {"auto", theme().text}, {"lanes", theme().accent},    {"cub", theme().warning}, {"racy", theme().bad},
        {"cpu", theme().muted}, {"reference", theme().muted}, {"plain", theme().muted}};
    static const std::map<std::string, int> hues{{"shared", 155},      {"packed", 120},       {"tiled", 188},
                                                 {"trish", 315},       {"podlozhnyuk64", 20}, {"podlozhnyuk256", 265},
                                                 {"replicated", 85},   {"global", 228},       {"aggregated", 345},
                                                 {"partitioned", 290}, {"scalar", 55}};
    if (fixed.contains(id)) {
        return fixed.at(id);
    }
    return QColor::fromHsl(hues.contains(id) ? hues.at(id) : static_cast<int>(std::hash<std::string>{}(id) % 360), 140,
                           theme().dark ? 165 : 100);
}

SweepChart::SweepChart() {
    setName(this, "Sweep chart");
    setMinimumHeight(130);
}

void SweepChart::setLines(std::vector<Line> lines, const QString& emptyText) {
    m_lines = std::move(lines);
    m_emptyText = emptyText;
    std::ranges::stable_sort(m_lines, std::greater{},
                             [](const Line& line) { return line.data.points.back().gigabytesPerSecond; });
    rebuild();
}

void SweepChart::rebuild() {
    for (QLineSeries* const series : std::exchange(m_series, {})) {
        chart()->removeSeries(series);
        delete series;
    }
    std::map<double, QString> places;
    double fastest = 0;
    double slowest = std::numeric_limits<double>::max();
    int labelWidth = 0;
    for (const Line& line : m_lines) {
        labelWidth = std::max(labelWidth, fontMetrics().horizontalAdvance(labelOf(line.data)));
        for (const SweepPoint& point : line.data.points) {
            places[point.order] = qt(point.label);
            fastest = std::max(fastest, point.gigabytesPerSecond);
            slowest = std::min(slowest, std::max(point.gigabytesPerSecond, 1e-3));
        }
    }
    m_y = {0, roundCeiling(std::max(fastest, 1e-3), 7, TickSteps::Decimal)};
    if (std::ranges::count(m_lines, true, &Line::dashed) != 0) {
        // Beside a card's lines, a CPU's would all lie on zero.
        m_y = {std::pow(10.0, std::floor(std::log10(slowest))), std::max(fastest, slowest) * 1.5, true};
    }
    const auto placeOf = [&](double order) {
        return places.size() == 1 ? 0.5
                                  : static_cast<double>(std::distance(places.begin(), places.find(order))) /
                                        static_cast<double>(places.size() - 1);
    };
    std::vector<Tick> ticks;
    for (std::size_t index = 0, every = divideUp(places.size(), 16); const auto& [order, label] : places) {
        if (index++ % every == 0) {
            ticks.push_back({placeOf(order), label});
        }
    }
    chart()->setMargins({0, 4, labelWidth + 28, 0});
    setTicks(ticks, m_lines.empty() ? std::vector<Tick>() : ticksFor(m_y, height() < 220 ? 4 : 7, TickSteps::Decimal));

    for (const Line& line : m_lines) {
        auto* series = m_series.emplace_back(new QLineSeries);
        for (const SweepPoint& point : line.data.points) {
            series->append(placeOf(point.order), m_y.placeOf(point.gigabytesPerSecond));
        }
        series->setPen(QPen(methodColor(line.data.name), 1.7, line.dashed ? Qt::DashLine : Qt::SolidLine));
        series->setPointsVisible(series->count() == 1);
        addSeries(series);
        connect(series, &QLineSeries::hovered, this, [series, data = line.data](const QPointF& at, bool over) {
            const QList<QPointF> points = series->points();
            const auto nearest = std::ranges::min_element(
                points, {}, [&](const QPointF& point) { return std::abs(point.x() - at.x()); });
            const SweepPoint& point = data.points[nearest - points.begin()];
            QToolTip::showText(QCursor::pos(),
                               over ? plainToolTip(labelOf(data) + " at " +
                                                   qt(point.label + ": " + readable(point.gigabytesPerSecond, 3)) +
                                                   " GB/s")
                                    : "");
        });
    }
    viewport()->update();
}

void SweepChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    painter->setFont(font());
    if (m_lines.empty()) {
        painter->setPen(theme().muted);
        painter->drawText(sceneRect(), Qt::AlignCenter, m_emptyText);
        return;
    }
    // Each name stands as near to its line's end as the others allow, in smaller type where there are many.
    const double pitch =
        std::min<double>(fontMetrics().height(), (height() - 4.0) / static_cast<double>(m_lines.size()));
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * std::min(pitch / fontMetrics().height() * 1.1, 0.95));
    painter->setFont(small);
    double top = 0;
    for (std::size_t i = 0; i < m_lines.size(); ++i) {
        const SweepLine& line = m_lines[i].data;
        const double wanted = pointAt(1, m_y.placeOf(line.points.back().gigabytesPerSecond)).y() - pitch / 2;
        top = std::max(std::min(wanted, height() - 2 - pitch * static_cast<double>(m_lines.size() - i)), top);
        painter->setPen(methodColor(line.name));
        painter->drawText(QRectF(pointAt(1, 0).x() + 26, top, width(), pitch), Qt::AlignVCenter | Qt::TextDontClip,
                          labelOf(line));
        top += pitch;
    }
}

} // namespace warptally
