#include "app/views/learn/sketch.h"

#include "app/widgets/theme.h"

namespace warptally {

StepScene::StepScene(std::shared_ptr<const Trace> whole, std::size_t step, Telling how)
    : trace(std::move(whole)), index(step), telling(std::move(how)),
      lanes(laneValuesOf(*trace, index, telling.asLetters)), result(trace->resultAfter(index)),
      privateCounts(trace->privateCountsAfter(index)) {}

Sketch::Sketch(QPainter& target, const QRectF& whole)
    : painter(target), area(whole.adjusted(1, 1, -1, -1)), line(target.fontMetrics().height()) {
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = painter.font();
    small.setPointSizeF(small.pointSizeF() * 0.86);
    painter.setFont(small);
}

bool Sketch::fits(const QString& text, double width) const {
    return painter.fontMetrics().horizontalAdvance(text) <= width;
}

void Sketch::caption(double top, const QString& text) {
    painter.setPen(theme().muted);
    painter.drawText(QRectF(area.left(), top, area.width(), line), Qt::AlignLeft | Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width())));
}

void Sketch::number(const QRectF& place, unsigned value, bool isActive) {
    const QFont usual = painter.font();
    QFont small = usual;
    const double room = (place.width() - 1.5) / QFontMetricsF(usual).horizontalAdvance("00");
    small.setPointSizeF(usual.pointSizeF() * std::clamp(room, 0.72, 0.9));
    painter.setFont(small);
    painter.setPen(isActive ? theme().muted : theme().border);
    if (room >= 0.68 || value % 2 == 0) {
        painter.drawText(place.adjusted(-4, 0, 4, 0), Qt::AlignCenter, QString::number(value));
    }
    painter.setFont(usual);
}

void Sketch::box(const QRectF& place, const QColor& edge, const QString& upper, const QString& lower) {
    painter.setPen(QPen(edge, 1));
    painter.setBrush(theme().field);
    painter.drawRoundedRect(place, std::min(4.0, place.width() / 5), std::min(4.0, place.width() / 5));
    const auto write = [&](const QString& text, const QColor& color, double shift) {
        if (fits(text, place.width() + 1)) {
            painter.setPen(color);
            painter.drawText(place.adjusted(-2, shift, 2, shift), Qt::AlignCenter, text);
        }
    };
    write(upper, theme().text, lower.isEmpty() ? 0 : -0.45 * line);
    write(lower, theme().muted, 0.45 * line);
}

} // namespace warptally
