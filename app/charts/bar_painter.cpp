#include "app/charts/bar_painter.h"

#include "app/widgets/controls.h"
#include "app/widgets/rect_canvas.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <cmath>

namespace warptally {

QImage BarPainter::barsImage() const {
    RectCanvas canvas((area.size() * density).toSize(), Qt::transparent);
    bars([&](const QRect& rect, const QColor& color) { canvas.fill(rect, color); });
    return std::move(canvas).take(density);
}

void BarPainter::barsAsVectors() const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.translate(area.topLeft());
    painter.scale(1 / density, 1 / density);
    bars([this](const QRect& rect, const QColor& color) { painter.fillRect(rect, color); });
    painter.restore();
}

void BarPainter::bars(const std::function<void(const QRect&, const QColor&)>& fill) const {
    const int bottom = qRound(area.height() * density);
    const auto least = static_cast<int>(std::ceil(density));
    const bool outlines = traces.size() > 1;
    const int gap = !outlines && area.width() >= 7 * static_cast<double>(layout.bars.size()) ? least : 0;
    const int thickness = qRound(1.5 * density);
    const auto levelOf = [&](double height) {
        const double share = height == 0 && layout.y.logarithmic ? 0 : std::clamp(layout.y.placeOf(height), 0.0, 1.0);
        return bottom - static_cast<int>(share * bottom);
    };
    const int zero = levelOf(0);
    for (std::size_t index = 0; index < traces.size(); ++index) {
        const Swatch& swatch = traces[index].swatch;
        QColor tint = swatch.color;
        tint.setAlphaF(outlines ? 0.13F : 0.9F);
        int drawn = 0; // Of the outline, for its dashes.
        const auto stroke = [&](QRect rect, bool upright) {
            if (!swatch.isDashed) {
                fill(rect, swatch.color);
                return;
            }
            const int dash = 4 * least;
            while (!rect.isEmpty()) {
                const int length = std::min(dash - drawn % dash, upright ? rect.height() : rect.width());
                const QSize size = upright ? QSize(rect.width(), length) : QSize(length, rect.height());
                if (drawn / dash % 2 == 0) {
                    fill({rect.topLeft(), size}, swatch.color);
                }
                rect.adjust(upright ? 0 : length, upright ? length : 0, 0, 0);
                drawn += length;
            }
        };
        const auto rise = [&](int x, int from, int to) {
            stroke({x - thickness / 2, std::min(from, to) - thickness / 2, thickness, std::abs(from - to) + thickness},
                   true);
        };
        int lastLevel = zero;
        int lastRight = 0;
        for (const Bar& bar : layout.bars) {
            const double height = bar.heights[index];
            if (height == 0) {
                continue;
            }
            // A bin that is not empty is at least one pixel tall.
            const int level =
                height > 0 ? std::min(levelOf(height), zero - least) : std::max(levelOf(height), zero + least);
            QRect body(bar.left, std::min(level, zero), std::max(bar.right - bar.left - gap, 1),
                       std::abs(zero - level));
            if (height > layout.y.high && !outlines) {
                // A break near its top shows that a bar goes on.
                fill({bar.left, 0, body.width(), 6 * least}, tint);
                body.setTop(10 * least);
            }
            if (!swatch.isDashed) {
                fill(body, tint);
            }
            if (outlines) {
                // An outline steps over a narrow gap, which shows in the fill. To go down and up would make a barcode.
                if (lastLevel != zero && bar.left - lastRight > 8 * least) {
                    rise(lastRight, std::exchange(lastLevel, zero), zero);
                }
                rise(bar.left, lastLevel, level);
                stroke({bar.left, level - thickness / 2, bar.right - bar.left, thickness}, false);
            }
            lastLevel = level;
            lastRight = bar.right;
        }
        if (outlines && lastLevel != zero) {
            rise(lastRight, lastLevel, zero);
        }
    }
}

void BarPainter::band(const ValueSelection& selection) const {
    const SampleType type = selection.type;
    QColor color = theme().mark;
    color.setAlphaF(0.22F);
    for (const KeyRange& keys : selection.keys) {
        const Value low = valueOfKey(type, std::max(keys.first, encodingOf(type).firstFinite));
        const Value high = isFloat(type) ? valueOfKey(type, std::min(keys.last + 1, encodingOf(type).lastFinite))
                                         : valueOfKey(type, keys.last) + 1;
        if (keys.last >= encodingOf(type).firstFinite && std::isfinite(low) && low <= layout.x.high &&
            high >= layout.x.low) {
            const auto xOf = [&](Value value) {
                return area.left() + area.width() * layout.x.placeOf(std::clamp(value, layout.x.low, layout.x.high));
            };
            const double spread = std::max(5 - (xOf(high) - xOf(low)), 0.0) / 2;
            const QRectF rect(QPointF(xOf(low) - spread, area.top()), QPointF(xOf(high) + spread, area.bottom()));
            painter.fillRect(rect, color);
            painter.fillRect(QRectF(rect.left(), area.bottom() + 1, rect.width(), 3), theme().mark);
        }
    }
}

void BarPainter::levels() const {
    const Declared& declared = content.result->source.declared;
    if (!declared.whiteLevel) {
        return;
    }
    painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
    for (const auto& [name, level] :
         {std::pair("black ", std::ranges::min(declared.blackLevels)), {"white ", *declared.whiteLevel}}) {
        if (level >= layout.x.low && level <= layout.x.high) {
            const double x = area.left() + area.width() * layout.x.placeOf(level);
            const QString text = name + qt(readable(level));
            const int shift = x < area.center().x() ? 5 : -5 - painter.fontMetrics().horizontalAdvance(text);
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
            painter.drawText(QPointF(x + shift, area.top() + painter.fontMetrics().height()), text);
        }
    }
}

void BarPainter::clipped(const std::vector<ClipMark>& marks) const {
    QRegion taken;
    painter.setPen(theme().muted);
    painter.setBrush(theme().muted);
    for (const ClipMark& mark : marks) {
        const QPointF foot(area.left() + mark.pixel / density, area.top() - 4);
        if (taken.contains(foot.toPoint())) {
            continue;
        }
        const double base = mark.height > 0 ? 0 : -6;
        painter.drawPolygon(
            QPolygonF{foot + QPointF(-3.5, base), foot + QPointF(3.5, base), foot + QPointF(0, -6 - base)});
        const QString text = qt(readable(mark.height, 3)) + (content.showsShares() ? "%" : "");
        const int width = painter.fontMetrics().horizontalAdvance(text) + 8;
        QRect room(foot.toPoint() + QPoint(foot.x() + width < area.right() ? 6 : -6 - width, -1), QSize(width, 3));
        if (!taken.intersects(room)) {
            painter.drawText(QPointF(room.left() + 4, foot.y() + 1), text);
            taken += room.adjusted(-3, 0, 3, 0);
        }
        taken += QRect(foot.toPoint() - QPoint(5, 1), QSize(11, 3));
    }
}

void BarPainter::reading(const Bar& bar, const BarReading& reading, double right) const {
    constexpr double margin = 10;
    constexpr double indent = 16;
    const double x = area.left() + (bar.left + bar.right) / 2.0 / density;
    painter.setPen(QPen(theme().muted, 1));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));

    const QFont plain = painter.font();
    const QFontMetrics metrics(plain);
    std::array<double, 3> columns{};
    for (const QStringList& line : reading.lines) {
        for (int column = 0; column < 3; ++column) {
            const double width = metrics.horizontalAdvance(line[column]) + (column == 0 ? 0.0 : 14.0);
            columns.at(column) = std::max(columns.at(column), std::min(width, area.width() / 2));
        }
    }
    const double lineHeight = metrics.height() + 3;
    const double inner = std::max<double>(QFontMetrics(boldOf(plain)).horizontalAdvance(reading.title) + 2,
                                          indent + columns[0] + columns[1] + columns[2]);
    QRectF box(QPointF(x + margin, area.top() + 4),
               QSizeF(inner + 2 * margin, lineHeight * static_cast<double>(reading.lines.size() + 1) + margin * 1.4));
    if (box.right() > right) {
        box.moveLeft(std::max(box.left() - 2 * margin - box.width(), 0.0));
    }
    painter.setPen(theme().border);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(box, 6, 6);

    QRectF line(box.left() + margin, box.top() + margin * 0.7, inner, lineHeight);
    painter.setPen(theme().text);
    painter.setFont(boldOf(plain));
    painter.drawText(line, Qt::AlignVCenter, reading.title);
    painter.setFont(plain);
    for (std::size_t index = 0; index < reading.lines.size(); ++index) {
        const QStringList& cells = reading.lines[index];
        line.translate(0, lineHeight);
        traces[index].swatch.paint(painter, {line.left(), line.center().y()});
        painter.setPen(theme().muted);
        painter.drawText(line.adjusted(indent, 0, 0, 0), Qt::AlignVCenter,
                         metrics.elidedText(cells[0], Qt::ElideMiddle, static_cast<int>(columns[0]) + 1));
        painter.setPen(theme().text);
        painter.drawText(line.adjusted(0, 0, -columns[2], 0), Qt::AlignVCenter | Qt::AlignRight, cells[1]);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, cells[2]);
    }
}

double BarPainter::xOf(const CutMark& mark) const {
    // The bar of an integer stands to the right of its value.
    const Value edge = isFloat(content.result->source.type) ? mark.value : std::floor(mark.value) + 1;
    return edge < layout.x.low || edge > layout.x.high ? -1e6 : area.left() + area.width() * layout.x.placeOf(edge);
}

void BarPainter::cuts(const std::vector<CutMark>& marks) const {
    double top = area.top() - 12;
    for (const CutMark& mark : marks) {
        const double x = xOf(mark);
        const Channels& channels = content.result->source.channels;
        const QColor color = mark.channel && mark.channel < channels.size()
                                 ? theme().channelColor(channels, *mark.channel)
                                 : theme().warning;
        if (x < 0) {
            continue;
        }
        painter.setPen(QPen(color, 1.5));
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        if (!mark.label.isEmpty()) {
            QRectF tag(0, top, painter.fontMetrics().horizontalAdvance(mark.label) + 14,
                       painter.fontMetrics().height() + 3);
            tag.moveLeft(std::max(std::min(x - tag.width() / 2, area.right() + 20 - tag.width()), area.left()));
            painter.setPen(Qt::NoPen);
            painter.setBrush(color);
            painter.drawRoundedRect(tag, 5, 5);
            painter.setPen(theme().card);
            painter.drawText(tag, Qt::AlignCenter, mark.label);
            top += tag.height() + 2;
        }
    }
}

} // namespace warptally
