// How a method's line looks. No two methods have both the same colour and the same marker.
#pragma once

#include <QColor>
#include <QPolygonF>

#include <string>

namespace warptally {

struct LineStyle {
    QColor color;
    QPolygonF marker; ///< Around the origin, in pixels.

    bool operator==(const LineStyle&) const = default;
};

/// `name` is a method, or a variant of one with its parameters.
LineStyle lineStyleOf(const std::string& name);

} // namespace warptally
