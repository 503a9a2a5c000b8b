#include "app/views/explore/preview_painter.h"

#include "app/widgets/rect_canvas.h"
#include "app/widgets/theme.h"

#include <QPainterPath>

namespace warptally {
namespace {

/// Far outside the screen, coordinates overflow the painter's.
QRectF nearScreen(const QRectF& rect, const QRectF& screen) {
    const auto x = [&](double at) { return std::clamp(at, screen.left() - 8, screen.right() + 8); };
    const auto y = [&](double at) { return std::clamp(at, screen.top() - 8, screen.bottom() + 8); };
    return {QPointF(x(rect.left()), y(rect.top())), QPointF(x(rect.right()), y(rect.bottom()))};
}

QRectF columnOf(const Viewport& view, const Grid& grid, std::size_t column, double leastWidth) {
    const QRectF rect =
        nearScreen(view.toScreen(PixelRegion{grid.area.x + column * grid.step, 0, grid.step, 1}), view.screen);
    const double left = std::min(std::floor(rect.left()),
                                 rect.left() > view.screen.right() ? rect.left() : view.screen.right() - leastWidth);
    return {left, view.screen.top(), std::max(std::ceil(rect.right()) - left, leastWidth), view.screen.height()};
}

using Fill = std::function<void(const QRectF&, const QColor&)>;

void fillEntropy(const Viewport& view, const Envelope& envelope, Value most, const Fill& fill) {
    const QColor ofPeak = theme().accent.lighter(theme().dark ? 70 : 160);
    for (const bool peaks : {true, false}) {
        for (std::size_t column = 0; column < envelope.columns.size(); ++column) {
            const auto [mean, peak] = envelope.columns[column];
            const bool standsOut = peaks && peak > mean + 2;
            QRectF bar = columnOf(view, envelope.grid, column, standsOut ? 2 : 1);
            bar.setTop(bar.bottom() -
                       std::max(std::round(static_cast<double>((peaks ? peak : mean) / most) * bar.height()), 1.0));
            fill(bar, peaks && !standsOut ? ofPeak : theme().accent);
        }
    }
}

void fillValues(const Viewport& view, const Envelope& envelope, const Envelope::Column& span, const Fill& fill) {
    constexpr double thinnest = 2;
    const auto levelOf = [&](Value value) {
        const Value share =
            span.high > span.low ? std::clamp<Value>((value - span.low) / (span.high - span.low), 0, 1) : 0.5;
        return view.screen.top() + std::round(static_cast<double>(1 - share) * (view.screen.height() - thinnest));
    };
    for (std::size_t column = 0; column < envelope.columns.size(); ++column) {
        if (const auto [low, high] = envelope.columns[column]; !std::isnan(low)) {
            QRectF bar = columnOf(view, envelope.grid, column, 1);
            bar.setTop(levelOf(high));
            bar.setBottom(levelOf(low) + thinnest);
            fill(bar, theme().accent);
        }
    }
}

} // namespace

void PreviewPainter::hatching(const PixelRegion& area) const {
    const QRectF rect = nearScreen(view.toScreen(area), view.screen);
    painter.fillRect(rect, theme().card);
    painter.fillRect(rect, QBrush(theme().accent, Qt::BDiagPattern));
}

void PreviewPainter::cells(const Grid& grid, const QImage& image, bool smooth) const {
    const PixelRegion seen = gridOver(view.sight(), grid.area, grid.step).area;
    if (seen.pixels() == 0) {
        return;
    }
    const auto step = static_cast<double>(grid.step);
    const QRectF source(static_cast<double>(seen.x - grid.area.x) / step,
                        static_cast<double>(seen.y - grid.area.y) / step, static_cast<double>(seen.width) / step,
                        static_cast<double>(seen.height) / step);
    QRectF target = view.toScreen(seen);
    target.setSize(target.size().expandedTo({2, 2}));
    // Shrinking blends; enlarging keeps the pixels square.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, smooth && view.scale().width() * step < 1);
    painter.drawImage(target, image, source);
}

void PreviewPainter::envelope(const Envelope& shown, const Envelope::Column& span) const {
    const PixelRegion read{shown.grid.area.x, 0, shown.columns.size() * shown.grid.step, 1};
    const double density = painter.device()->devicePixelRatioF();
    RectCanvas canvas((view.screen.size() * density).toSize(), Qt::transparent);
    const Fill fill = [&](const QRectF& rect, const QColor& color) {
        canvas.fill(QRectF((rect.topLeft() - view.screen.topLeft()) * density, rect.size() * density).toRect(), color);
    };
    fill(nearScreen(view.toScreen(read), view.screen), theme().field);
    shown.isEntropy ? fillEntropy(view, shown, span.high, fill) : fillValues(view, shown, span, fill);
    painter.drawImage(view.screen.topLeft(), std::move(canvas).take(density));
}

void PreviewPainter::entropyScale(Value most) const {
    const int height = painter.fontMetrics().height();
    for (int bits = 2; bits <= most; bits += 2) {
        const double y = std::round(view.screen.bottom() - view.screen.height() * static_cast<double>(bits / most));
        const QRectF label(view.screen.left(), y, painter.fontMetrics().horizontalAdvance("8") + 6, height);
        QColor faint = theme().muted;
        faint.setAlphaF(0.4F);
        painter.fillRect(QRectF(view.screen.left(), y, view.screen.width(), 1), faint);
        painter.fillRect(label.adjusted(0, 1, 0, 0), theme().field);
        painter.setPen(theme().muted);
        painter.drawText(label, Qt::AlignCenter, QString::number(bits));
    }
}

void PreviewPainter::ticks(const Marks& marks) const {
    for (std::size_t column = 0; column < marks.cells.size(); ++column) {
        if (marks.cells[column] != 0) {
            const QRectF bar = columnOf(view, marks.grid, column, 2);
            painter.fillRect(QRectF(bar.left(), bar.bottom() + 2, bar.width(), 8), theme().mark);
        }
    }
}

void PreviewPainter::region(const PixelRegion& region) const {
    QRectF inside = nearScreen(view.toScreen(region), view.screen);
    inside.setSize(inside.size().expandedTo({3, 3}));
    QPainterPath outside;
    outside.addRect(nearScreen(view.toScreen(view.frame), view.screen).united(inside));
    outside.addRect(inside);
    QColor veil = view.isPicture ? Qt::black : theme().card;
    veil.setAlphaF(view.isPicture ? 0.45F : 0.6F);
    painter.fillPath(outside, veil);
    painter.setPen(QPen(view.isPicture ? Qt::white : theme().warning, 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(inside.adjusted(0, 0.75, 0, -0.75));
}

void PreviewPainter::spot(const Place& place) const {
    const QRectF pixel = nearScreen(view.toScreen(PixelRegion{place.x, place.y, 1, 1}), view.screen);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::black, 4), QPen(QColor(0xffd23f), 2)}) {
        painter.setPen(pen);
        const double radius = pixel.width() * 0.75 + 5;
        view.isPicture
            ? painter.drawEllipse(pixel.center(), radius, radius)
            : painter.drawLine(QPointF(pixel.center().x(), pixel.top()), QPointF(pixel.center().x(), pixel.bottom()));
    }
}

} // namespace warptally
