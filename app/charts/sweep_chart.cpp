#include "app/charts/sweep_chart.h"

#include "app/charts/line_style.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QKeyEvent>
#include <QLineSeries>

#include <cmath>
#include <numeric>

namespace warptally {
namespace {

constexpr int legendGap = 30; ///< Clears the last label of the axis.
constexpr int swatchWidth = 24;
constexpr double recededOpacity = 0.25;

QString labelOf(const SweepLine& line) {
    const char* const unlessExact = line.verdict == Verdict::Unreliable ? " (loses updates)" : " (counts differ)";
    return qt(line.name) + (line.verdict == Verdict::Exact ? "" : unlessExact);
}

QString figureOf(const SweepPoint& point) {
    return qt(speedFigure(point.gigabytesPerSecond));
}

QPen penOf(const SweepChart::Line& line) {
    return {lineStyleOf(line.data.name).color, 1.5, line.dashed ? Qt::DashLine : Qt::SolidLine};
}

double distanceToSegment(const QPointF& point, const QPointF& from, const QPointF& to) {
    const QPointF along = to - from;
    const double share = QPointF::dotProduct(point - from, along) / std::max(QPointF::dotProduct(along, along), 1.0);
    return QLineF(point, from + std::clamp(share, 0.0, 1.0) * along).length();
}

} // namespace

SweepChart::SweepChart() {
    setName(this, "Sweep chart");
    setMinimumHeight(130);
    viewport()->setMouseTracking(true);
}

void SweepChart::setLines(std::vector<Line> lines, const QString& emptyText) {
    m_lines = std::move(lines);
    m_emptyText = emptyText;
    std::ranges::stable_sort(m_lines, std::greater{},
                             [](const Line& line) { return line.data.points.back().gigabytesPerSecond; });
    setFocusPolicy(m_lines.empty() ? Qt::NoFocus : Qt::TabFocus);
    rebuild();
}

void SweepChart::rebuild() {
    m_places.clear();
    m_legendWidths.clear();
    const std::size_t columns = divideUp(m_lines.size(), std::max((height() - 4) / fontMetrics().height(), 1));
    m_legendRows = columns == 0 ? 1 : divideUp(m_lines.size(), columns);
    double fastest = 1e-3;
    double slowest = std::numeric_limits<double>::max();
    for (std::size_t index = 0; const Line& line : m_lines) {
        m_legendWidths.resize(index++ / m_legendRows + 1);
        m_legendWidths.back() =
            std::max(m_legendWidths.back(), swatchWidth + fontMetrics().horizontalAdvance(labelOf(line.data)) + 16);
        for (const SweepPoint& point : line.data.points) {
            m_places[point.order] = qt(point.label);
            fastest = std::max(fastest, point.gigabytesPerSecond);
            slowest = std::min(slowest, std::max(point.gigabytesPerSecond, 1e-3));
        }
    }
    m_y = {0, roundCeiling(fastest, 7, TickSteps::Decimal)};
    if (std::ranges::count(m_lines, true, &Line::dashed) != 0) {
        m_y = {slowest / 1.5, fastest * 1.5, true}; // Beside a card's lines, a CPU's would all lie on zero.
    }
    std::vector<Tick> ticks;
    for (std::size_t index = 0, every = divideUp(m_places.size(), 16); const auto& [order, label] : m_places) {
        if (index++ % every == 0) {
            ticks.push_back({placeOf(order), label});
        }
    }
    chart()->setMargins({0, 8, std::reduce(m_legendWidths.begin(), m_legendWidths.end(), legendGap), 0});
    const int mostTicks = std::clamp(height() / (m_y.logarithmic ? 26 : 44), 4, 7);
    setTicks(ticks, m_lines.empty() ? std::vector<Tick>() : ticksFor(m_y, mostTicks, TickSteps::Decimal));
    makeSeries();
    singleOut(singledOutIndex());
}

void SweepChart::makeSeries() {
    for (QLineSeries* const series : std::exchange(m_series, {})) {
        chart()->removeSeries(series);
        delete series;
    }
    for (const Line& line : m_lines) {
        auto* series = m_series.emplace_back(new QLineSeries);
        for (const SweepPoint& point : line.data.points) {
            series->append(placeOf(point));
        }
        series->setPen(penOf(line));
        addSeries(series);
    }
}

QPointF SweepChart::placeOf(const SweepPoint& point) const {
    return {placeOf(point.order), std::max(m_y.placeOf(point.gigabytesPerSecond), 0.0)};
}

double SweepChart::placeOf(double order) const {
    constexpr double inset = 0.01; // Keeps the first markers off the labels of the other axis.
    const auto index = static_cast<double>(std::distance(m_places.begin(), m_places.find(order)));
    return m_places.size() == 1 ? 0.5 : inset + (1 - inset) * index / static_cast<double>(m_places.size() - 1);
}

QPolygonF SweepChart::pointsOf(const Line& line) const {
    QPolygonF points;
    for (const SweepPoint& point : line.data.points) {
        const QPointF place = placeOf(point);
        points += pointAt(place.x(), place.y());
    }
    return points;
}

std::vector<QRectF> SweepChart::legend() const {
    const double pitch = fontMetrics().height();
    std::vector<QRectF> entries;
    double top = 0;
    for (std::size_t index = 0; index < m_lines.size(); ++index) {
        const auto width = m_legendWidths.begin() + static_cast<std::ptrdiff_t>(index / m_legendRows);
        const auto row = static_cast<double>(index % m_legendRows);
        // In a single column, each name stands as near to its line's end as the others allow.
        const double wanted = pointsOf(m_lines[index]).back().y() - pitch / 2;
        const double lowest = height() - 2 - pitch * (static_cast<double>(m_legendRows) - row);
        top = m_legendWidths.size() == 1 ? std::max(std::min(wanted, lowest), top) : 4 + row * pitch;
        entries.emplace_back(this->width() - std::reduce(width, m_legendWidths.end()), top, *width, pitch);
        top += pitch;
    }
    return entries;
}

std::ptrdiff_t SweepChart::lineAt(const QPointF& point) const {
    const std::vector<QRectF> entries = legend();
    std::ptrdiff_t nearest = -1;
    double least = 10;
    for (std::ptrdiff_t index = 0; index < std::ssize(m_lines); ++index) {
        if (entries[index].contains(point)) {
            return index;
        }
        const QPolygonF points = pointsOf(m_lines[index]);
        for (qsizetype end = 0; end < points.size(); ++end) {
            if (const double distance = distanceToSegment(point, points.value(end - 1, points[0]), points[end]);
                distance < least) {
                least = distance;
                nearest = index;
            }
        }
    }
    return nearest;
}

std::ptrdiff_t SweepChart::singledOutIndex() const {
    const auto found =
        std::ranges::find_if(m_lines, [this](const Line& line) { return line.data.name == m_singledOut; });
    return found == m_lines.end() ? -1 : found - m_lines.begin();
}

bool SweepChart::recedes(const Line& line) const {
    return !m_singledOut.empty() && line.data.name != m_singledOut;
}

void SweepChart::singleOut(std::ptrdiff_t index) {
    const SweepLine line = index >= 0 && index < std::ssize(m_lines) ? m_lines[index].data : SweepLine{};
    m_singledOut = line.name;
    for (std::size_t each = 0; each < m_series.size(); ++each) {
        m_series[each]->setOpacity(recedes(m_lines[each]) ? recededOpacity : 1);
    }
    QStringList spoken;
    for (const SweepPoint& point : line.points) {
        spoken += figureOf(point) + " GB/s at " + qt(point.label);
    }
    setAccessibleDescription(spoken.isEmpty() ? QString() : labelOf(line) + ": " + spoken.join(", "));
    viewport()->update();
}

void SweepChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    painter->setFont(font());
    if (m_lines.empty()) {
        painter->setPen(theme().muted);
        painter->drawText(sceneRect(), Qt::AlignCenter, m_emptyText);
        return;
    }
    const std::vector<QRectF> entries = legend();
    for (std::size_t index = m_lines.size(); index-- > 0;) {
        if (m_lines[index].data.name != m_singledOut) {
            drawMarks(*painter, m_lines[index], entries[index]);
        }
    }
    if (const std::ptrdiff_t index = singledOutIndex(); index >= 0) {
        drawMarks(*painter, m_lines[index], entries[index]);
        drawFigures(*painter, m_lines[index]);
    }
}

void SweepChart::drawMarks(QPainter& painter, const Line& line, const QRectF& entry) const {
    const LineStyle style = lineStyleOf(line.data.name);
    const QPolygonF points = pointsOf(line);
    const QLineF swatch(entry.left(), entry.center().y(), entry.left() + swatchWidth, entry.center().y());

    painter.setOpacity(recedes(line) ? recededOpacity : 1);
    painter.setPen(penOf(line));
    painter.drawLine(swatch);
    painter.setPen(Qt::NoPen);
    painter.setBrush(style.color);
    for (const QPointF& point : points + QPolygonF{swatch.center()}) {
        painter.drawPolygon(style.marker.translated(point));
    }
    painter.setOpacity(1);
    painter.setPen(recedes(line) ? theme().muted : theme().text);
    painter.drawText(entry.adjusted(swatchWidth + 6, 0, 0, 0), Qt::AlignVCenter, labelOf(line.data));
}

/// A figure that would cover the one before is left out.
void SweepChart::drawFigures(QPainter& painter, const Line& line) const {
    const QPolygonF points = pointsOf(line);
    QRectF before;
    for (qsizetype index = 0; index < points.size(); ++index) {
        const QString figure = figureOf(line.data.points[index]);
        QRectF place(0, 0, fontMetrics().horizontalAdvance(figure) + 6, fontMetrics().height());
        const double lift = place.height() / 2 + 6;
        place.moveCenter(points[index] + QPointF(0, points[index].y() > 2 * lift ? -lift : lift));
        place.moveLeft(std::max(place.left(), pointAt(0, 0).x()));
        if (!place.intersects(before)) {
            painter.fillRect(before = place, theme().card);
            painter.drawText(place, Qt::AlignCenter, figure);
        }
    }
}

void SweepChart::mouseMoveEvent(QMouseEvent* event) {
    singleOut(lineAt(event->position()));
}

void SweepChart::leaveEvent(QEvent* /*event*/) {
    singleOut(-1);
}

void SweepChart::keyPressEvent(QKeyEvent* event) {
    if (m_lines.empty() || (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down)) {
        event->ignore();
        return;
    }
    const std::ptrdiff_t next = singledOutIndex() + (event->key() == Qt::Key_Up ? -1 : 1);
    singleOut(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(m_lines) - 1));
}

void SweepChart::focusInEvent(QFocusEvent* event) {
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
        singleOut(0);
    }
}

void SweepChart::focusOutEvent(QFocusEvent* /*event*/) {
    singleOut(-1);
}

} // namespace warptally
