// Which part of the data a preview shows, and where.
#pragma once

#include "engine/dataset/subset.h"

#include <QRectF>

#include <algorithm>
#include <cmath>

namespace warptally {

/// A picture keeps its proportions. Other data is one row, which fills the height.
struct Viewport {
    PixelRegion frame;
    bool isPicture = false;
    QRectF screen = {};
    double zoom = 1;
    QPointF center = {}; ///< In the data's pixels.

    QSizeF size() const { return {static_cast<double>(frame.width), static_cast<double>(frame.height)}; }

    /// Screen pixels for each of the data's.
    QSizeF scale() const {
        const QSizeF fit(screen.width() / size().width(), screen.height() / size().height());
        const double both = std::min(fit.width(), fit.height()) * zoom;
        return isPicture ? QSizeF(both, both) : QSizeF(fit.width() * zoom, fit.height());
    }

    QPointF toScreen(const QPointF& point) const {
        return screen.center() +
               QPointF((point.x() - center.x()) * scale().width(), (point.y() - center.y()) * scale().height());
    }

    QRectF toScreen(const PixelRegion& region) const {
        const QPointF corner(static_cast<double>(region.x), static_cast<double>(region.y));
        return {toScreen(corner),
                toScreen(corner + QPointF(static_cast<double>(region.width), static_cast<double>(region.height)))};
    }

    QPointF toData(const QPointF& point) const {
        const QPointF offset = point - screen.center();
        return center + QPointF(offset.x() / scale().width(), offset.y() / scale().height());
    }

    /// The nearest pixel of the data.
    Place pixelAt(const QPointF& point) const {
        const auto within = [](double value, std::uint64_t length) {
            return std::min(static_cast<std::uint64_t>(std::clamp(value, 0.0, static_cast<double>(length))),
                            length - 1);
        };
        return {0, within(toData(point).x(), frame.width), within(toData(point).y(), frame.height)};
    }

    /// The pixels under two points, and all between.
    PixelRegion between(const QPointF& a, const QPointF& b) const {
        const QRectF rect = QRectF(a, b).normalized();
        const Place first = pixelAt(rect.topLeft());
        const Place last = pixelAt(rect.bottomRight());
        return {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
    }

    PixelRegion sight() const { return between(screen.topLeft(), screen.bottomRight()); }

    /// Limits the zoom, and leaves no more of the screen empty than it must.
    void settle() {
        const double largestPixel = isPicture ? 48 : 4;
        zoom = std::clamp(zoom, 1.0, std::max(largestPixel * zoom / scale().width(), 1.0));
        const auto kept = [](double at, double length, double seen) {
            return seen >= length ? length / 2 : std::clamp(at, seen / 2, length - seen / 2);
        };
        center = {kept(center.x(), size().width(), screen.width() / scale().width()),
                  kept(center.y(), size().height(), screen.height() / scale().height())};
    }

    void zoomAround(const QPointF& point, double factor) {
        const QPointF fixed = toData(point);
        zoom *= factor;
        settle();
        center += fixed - toData(point);
        settle();
    }
};

} // namespace warptally
