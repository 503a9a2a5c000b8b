#include "app/charts/histogram_chart.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QKeyEvent>

#include <cmath>
#include <numeric>

namespace warptally {

HistogramChart::HistogramChart() {
    setName(this, "Histogram");
    setMouseTracking(true);
    setMinimumHeight(160);
    connect(chart(), &QChart::plotAreaChanged, this, &HistogramChart::layOut);
}

void HistogramChart::setHistogram(std::shared_ptr<const Result> result, BarStyle style) {
    m_result = std::move(result);
    m_style = std::move(style);
    rebuild();
}

int HistogramChart::plotPixels() const {
    return std::max(static_cast<int>(chart()->plotArea().width() * devicePixelRatioF()), 1);
}

void HistogramChart::layOut() {
    if (m_result) {
        m_layout = layOutBars(m_result->histogram, m_style, plotPixels());
        pointAtBar(m_pointedAt < m_layout.bars.size() ? m_pointedAt : std::nullopt);
    }
}

void HistogramChart::rebuild() {
    if (!m_result) {
        return;
    }
    layOut();
    int exponent = 0;
    const Value span = m_layout.x.high - m_layout.x.low;
    const bool binary = span >= 16 && (std::frexp(span, &exponent) == 0.5 || std::frexp(span + 1, &exponent) == 0.5);
    const TickSteps ofIntegers = binary ? TickSteps::Binary : TickSteps::Whole;
    const std::vector<Tick> ticks =
        fittingTicks(m_layout.x, isFloat(m_result->source.type) || span < 2 ? TickSteps::Decimal : ofIntegers);
    const int overhang = ticks.empty() ? 0 : fontMetrics().horizontalAdvance(ticks.back().label) / 2;
    chart()->setMargins({0, 14, std::max(overhang, 12), 0});
    setTicks(ticks, ticksFor(m_layout.y, m_style.logCounts ? 8 : 6, TickSteps::Whole));
}

void HistogramChart::pointAtBar(std::optional<std::size_t> bar) {
    m_pointedAt = bar;
    QStringList spoken;
    if (bar) {
        const Reading reading = readingOf(m_layout.bars[*bar]);
        spoken += reading.title;
        for (const QStringList& line : reading.lines) {
            spoken += line.join(' ');
        }
    }
    setAccessibleDescription(spoken.join("; "));
    viewport()->update();
}

HistogramChart::Reading HistogramChart::readingOf(const Bar& bar) const {
    const unsigned first = m_style.running ? 0 : bar.firstBin;
    const QString values = qt(describeBins(*m_result, first, bar.endBin - 1));
    Reading reading{(values.contains(" to ") ? "Values " : "Value ") + values, {}};
    if (!m_style.running && bar.endBin - first > 1) {
        reading.title += " (" + qt(counted(bar.endBin - first, "bin")) + ")";
    }
    for (const unsigned channel : m_style.channels) {
        const auto counts = m_result->histogram.counts(channel).subspan(first, bar.endBin - first);
        const std::uint64_t count = std::reduce(counts.begin(), counts.end());
        const auto samples = static_cast<double>(std::max<std::uint64_t>(m_result->histogram.samples(channel), 1));
        reading.lines.push_back(
            {m_result->source.channels.size() == 1 ? "samples" : qt(m_result->source.channels[channel]),
             qt(grouped(count)), qt(percent(static_cast<double>(count) / samples))});
    }
    return reading;
}

void HistogramChart::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    const QRectF area = chart()->plotArea();
    const auto pixel = static_cast<int>((point.x() - area.left()) * devicePixelRatioF());
    const auto bar = std::ranges::upper_bound(m_layout.bars, pixel, {}, &Bar::right);
    pointAtBar(area.contains(point) && bar != m_layout.bars.end() ? std::optional(bar - m_layout.bars.begin())
                                                                  : std::nullopt);
}

void HistogramChart::leaveEvent(QEvent* /*event*/) {
    pointAtBar({});
}

void HistogramChart::keyPressEvent(QKeyEvent* event) {
    const std::ptrdiff_t last = std::ssize(m_layout.bars) - 1;
    const std::ptrdiff_t now = m_pointedAt ? static_cast<std::ptrdiff_t>(*m_pointedAt) : -1;
    const std::map<int, std::ptrdiff_t> targets{
        {Qt::Key_Left, now - 1}, {Qt::Key_Right, now + 1}, {Qt::Key_Home, 0}, {Qt::Key_End, last}};
    if (last >= 0 && targets.contains(event->key())) {
        pointAtBar(std::clamp<std::ptrdiff_t>(targets.at(event->key()), 0, last));
    } else {
        event->ignore();
    }
}

void HistogramChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (!m_result) {
        return;
    }
    painter->setFont(font());
    if (m_layout.tallest == 0 && m_result->stage == Stage::Complete) {
        painter->setPen(theme().muted);
        painter->drawText(chart()->plotArea(), Qt::AlignCenter,
                          m_result->source.pixels == 0 ? "There are no samples to count."
                                                       : "No sample falls in these bins.");
        return;
    }
    paintBars(*painter);
    paintClipMarks(*painter);
    if (m_pointedAt) {
        paintReading(*painter, m_layout.bars[*m_pointedAt]);
    }
}

void HistogramChart::paintBars(QPainter& painter) const {
    // In device pixels, so that edges are sharp at any scale.
    const double ratio = devicePixelRatioF();
    const QRectF area = chart()->plotArea();
    const QPoint origin = (area.bottomLeft() * ratio).toPoint();
    const int gap = plotPixels() >= 7 * ratio * static_cast<double>(m_layout.bars.size()) ? static_cast<int>(ratio) : 0;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.scale(1 / ratio, 1 / ratio);
    for (std::size_t shown = 0; shown < m_style.channels.size(); ++shown) {
        // Overlaid channels show through each other, the later ones more so.
        QColor color = theme().channelColor(m_result->source.channels, m_style.channels[shown]);
        const QColor solid = color;
        const bool asLines = m_style.running && m_style.channels.size() > 1; // Sums cover each other almost wholly.
        const float overlaid = asLines ? 0.1F : 0.74F - 0.08F * static_cast<float>(shown);
        color.setAlphaF(m_style.channels.size() == 1 ? 0.9F : overlaid);
        int lastHeight = 0;
        for (const Bar& bar : m_layout.bars) {
            if (bar.heights[shown] == 0) {
                continue;
            }
            const double share = std::min(m_layout.y.placeOf(bar.heights[shown]), 1.0);
            const auto height = static_cast<int>(std::max(share * area.height() * ratio, std::ceil(ratio)));
            painter.fillRect(origin.x() + bar.left, origin.y() - height, std::max(bar.right - bar.left - gap, 1),
                             height, color);
            if (asLines) {
                const auto thickness = static_cast<int>(2 * ratio);
                painter.fillRect(origin.x() + bar.left, origin.y() - height, std::max(bar.right - bar.left, 1),
                                 std::min(height, thickness), solid);
                painter.fillRect(origin.x() + bar.left, origin.y() - height, thickness,
                                 height - std::exchange(lastHeight, height), solid);
            }
        }
    }
    painter.restore();
}

void HistogramChart::paintClipMarks(QPainter& painter) const {
    for (const ClipMark& mark :
         clipMarks(m_layout, static_cast<int>(2 * fontMetrics().horizontalAdvance("clipped: 88,888,888") *
                                              devicePixelRatioF()))) {
        const QPointF top = pointAt(static_cast<double>(mark.pixel) / plotPixels(), 1) - QPointF(0, 4);
        const QString text = "clipped: " + qt(grouped(mark.height));
        const double textWidth = fontMetrics().horizontalAdvance(text);
        painter.setPen(theme().muted);
        painter.setBrush(theme().muted);
        painter.drawPolygon(QPolygonF{top + QPointF(-3.5, 0), top + QPointF(3.5, 0), top + QPointF(0, -6)});
        painter.drawText(
            QPointF(top.x() + 9 + textWidth < width() ? top.x() + 9 : top.x() - 9 - textWidth, top.y() + 1), text);
    }
}

void HistogramChart::paintReading(QPainter& painter, const Bar& bar) const {
    constexpr double margin = 10;
    constexpr double swatch = 16;
    const Reading reading = readingOf(bar);
    const double place = (bar.left + bar.right) / 2.0 / plotPixels();
    painter.setPen(QPen(theme().muted, 1));
    painter.drawLine(pointAt(place, 0), pointAt(place, 1));

    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    std::array<double, 3> columns{};
    for (const QStringList& line : reading.lines) {
        for (int column = 0; column < 3; ++column) {
            columns.at(column) = std::max(columns.at(column),
                                          fontMetrics().horizontalAdvance(line[column]) + (column == 0 ? 0.0 : 14.0));
        }
    }
    const double lineHeight = fontMetrics().height() + 3;
    const double inner = std::max<double>(QFontMetrics(bold).horizontalAdvance(reading.title) + 2,
                                          swatch + columns[0] + columns[1] + columns[2]);
    QRectF box(pointAt(place, 1) + QPointF(margin, 4),
               QSizeF(inner + 2 * margin, lineHeight * static_cast<double>(reading.lines.size() + 1) + margin * 1.4));
    if (box.right() > width()) {
        box.moveLeft(std::max(box.left() - 2 * margin - box.width(), 0.0));
    }
    painter.setPen(theme().border);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(box, 6, 6);

    QRectF line(box.left() + margin, box.top() + margin * 0.7, inner, lineHeight);
    painter.setPen(theme().text);
    painter.setFont(bold);
    painter.drawText(line, Qt::AlignVCenter, reading.title);
    painter.setFont(font());
    for (std::size_t shown = 0; shown < reading.lines.size(); ++shown) {
        line.translate(0, lineHeight);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().channelColor(m_result->source.channels, m_style.channels[shown]));
        painter.drawRoundedRect(QRectF(line.left(), line.center().y() - 4.5, 9, 9), 2, 2);
        painter.setPen(theme().muted);
        painter.drawText(line.adjusted(swatch, 0, 0, 0), Qt::AlignVCenter, reading.lines[shown][0]);
        painter.setPen(theme().text);
        painter.drawText(line.adjusted(0, 0, -columns[2], 0), Qt::AlignVCenter | Qt::AlignRight,
                         reading.lines[shown][1]);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, reading.lines[shown][2]);
    }
}

} // namespace warptally
