#include "app/charts/bar_painter.h"

#include "app/widgets/controls.h"
#include "app/widgets/rect_canvas.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <cmath>

namespace warptally {
namespace {

QFont boldOf(QFont font) {
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace

QColor BarPainter::colorOf(const ChartTrace& trace) const {
    const QColor color = theme().channelColor(content.result->source.channels, trace.channel);
    if (trace.outline && content.channels.size() == 1) {
        return color.hue() < 60 ? theme().text : theme().warning;
    }
    return trace.outline ? color.lighter(theme().dark ? 125 : 80) : color;
}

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
    const int gap = area.width() >= 7 * static_cast<double>(layout.bars.size()) ? least : 0;
    const auto levelOf = [&](double height) {
        const double share = height == 0 && layout.y.logarithmic ? 0 : std::clamp(layout.y.placeOf(height), 0.0, 1.0);
        return bottom - static_cast<int>(share * bottom);
    };
    const int zero = levelOf(0);
    const std::size_t filled = content.channels.size();
    for (std::size_t index = 0; index < traces.size(); ++index) {
        // Channels show through each other, the later ones more so. Sums cover each other almost wholly.
        const QColor solid = colorOf(traces[index]);
        const bool stepped = traces[index].outline || (content.style.running && filled > 1);
        const float overlaid = stepped ? 0.1F : 0.74F - 0.08F * static_cast<float>(index);
        QColor tint = solid;
        tint.setAlphaF((filled == 1 ? 0.9F : overlaid) * (traces.back().outline ? 0.6F : 1));
        const int thickness = qRound(1.5 * density);
        int lastLevel = zero;
        for (const Bar& bar : layout.bars) {
            const double height = bar.heights[index];
            const int left = bar.left;
            // A bin that is not empty is at least one pixel tall.
            const int level = height > 0   ? std::min(levelOf(height), zero - least)
                              : height < 0 ? std::max(levelOf(height), zero + least)
                                           : zero;
            QRect body(left, std::min(level, zero), std::max(bar.right - bar.left - gap, 1), std::abs(zero - level));
            if (height > layout.y.high && !traces[index].outline) {
                // A break near its top shows that a bar goes on.
                fill({left, 0, body.width(), 6 * least}, tint);
                body.setTop(10 * least);
            }
            if (height != 0 && !traces[index].outline) {
                fill(body, tint);
            }
            if (stepped && (height != 0 || lastLevel != zero)) {
                fill({left, level - thickness / 2, height != 0 ? bar.right - bar.left : 0, thickness}, solid);
                fill({left - thickness / 2, std::min(level, lastLevel) - thickness / 2, thickness,
                      std::abs(level - lastLevel) + thickness},
                     solid);
            }
            lastLevel = level;
        }
    }
}

void BarPainter::band(const ValueSelection& selection) const {
    const SampleType type = selection.type;
    QColor color = theme().mark;
    color.setAlphaF(0.36F);
    for (const KeyRange& keys : selection.keys) {
        const Value low = valueOfKey(type, keys.first);
        const Value high = isFloat(type) ? valueOfKey(type, std::min(keys.last + 1, encodingOf(type).lastFinite))
                                         : valueOfKey(type, keys.last) + 1;
        if (std::isfinite(low) && low <= layout.x.high && high >= layout.x.low) {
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

void BarPainter::swatch(const QPointF& leftCenter, const ChartTrace& trace) const {
    const double height = trace.outline ? 2 : 9;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colorOf(trace));
    painter.drawRoundedRect(QRectF(leftCenter.x(), leftCenter.y() - height / 2, 9, height), 2, 2);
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
            columns.at(column) =
                std::max(columns.at(column), metrics.horizontalAdvance(line[column]) + (column == 0 ? 0.0 : 14.0));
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
        swatch({line.left(), line.center().y()}, traces[index]);
        painter.setPen(theme().muted);
        painter.drawText(line.adjusted(indent, 0, 0, 0), Qt::AlignVCenter, cells[0]);
        painter.setPen(theme().text);
        painter.drawText(line.adjusted(0, 0, -columns[2], 0), Qt::AlignVCenter | Qt::AlignRight, cells[1]);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, cells[2]);
    }
}

void BarPainter::captions(const QRectF& page) const {
    const Result& result = *content.result;
    const QFont plain = painter.font();
    const double lineHeight = QFontMetrics(plain).height() + 4;
    const std::string unit = result.source.unit();
    QString title = qt(describeSubject(result));
    if (content.showsDifference()) {
        title = qt(nameWithPart(content.overlay->source)) + " minus " + title;
    }
    painter.setPen(theme().text);
    painter.setFont(boldOf(plain));
    painter.drawText(QRectF(area.left(), 10, area.width(), lineHeight), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(title, Qt::ElideMiddle, static_cast<int>(area.width())));
    painter.setFont(plain);
    double x = area.left();
    for (const ChartTrace& trace : traces) {
        const QString name = painter.fontMetrics().elidedText(
            trace.name, Qt::ElideMiddle,
            std::max(static_cast<int>(area.width() / static_cast<double>(traces.size())) - 32, 170));
        swatch({x, 10 + 1.5 * lineHeight}, trace);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(x + 14, 10 + lineHeight, area.width(), lineHeight), Qt::AlignVCenter, name);
        x += painter.fontMetrics().horizontalAdvance(name) + 30;
    }
    painter.drawText(QRectF(area.left(), page.bottom() - lineHeight - 6, area.width(), lineHeight), Qt::AlignCenter,
                     qt((unit.empty() ? "Value" : "Value (" + printable(unit) + ")") + ", in " +
                        counted(result.histogram.bins().size(), "bin")));
    QStringList omissions{caveatsOf(result, content.channels), overlayOmissionsOf(content)};
    omissions.removeAll("");
    painter.drawText(
        QRectF(area.left(), 10 + 2 * lineHeight, area.width(), lineHeight), Qt::AlignVCenter,
        painter.fontMetrics().elidedText(omissions.join("   ·   "), Qt::ElideMiddle, static_cast<int>(area.width())));
    painter.save();
    painter.translate(6, area.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, area.height(), lineHeight), Qt::AlignCenter,
                     QString(content.showsShares() ? "Share of samples" : "Samples") +
                         (content.style.running ? ", running sum" : ""));
    painter.restore();
}

} // namespace warptally
