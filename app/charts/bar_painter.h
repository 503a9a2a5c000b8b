// Paints inside the axes of a histogram chart.
#pragma once

#include "app/charts/chart_content.h"

#include <QPainter>

namespace warptally {

struct BarPainter {
    QPainter& painter;
    QRectF area;
    double density; ///< The layout's pixels for each of the painter's.
    const ChartContent& content;
    const std::vector<ChartTrace>& traces;
    const BarLayout& layout;

    /// Calls `fill` for each rectangle, in the layout's pixels from the top left of the area.
    void bars(const std::function<void(const QRect&, const QColor&)>& fill) const;
    QImage barsImage() const;
    void barsAsVectors() const;
    /// Over the bars of the selected values.
    void band(const ValueSelection& selection) const;
    /// Where a sensor's black and white are.
    void levels() const;
    void clipped(const std::vector<ClipMark>& marks) const;
    /// Beside `bar`, and left of `right`.
    void reading(const Bar& bar, const BarReading& reading, double right) const;
    /// What a figure needs to stand alone: a title, a legend and the names of the axes.
    void captions(const QRectF& page) const;

    QColor colorOf(const ChartTrace& trace) const;
    void swatch(const QPointF& leftCenter, const ChartTrace& trace) const;
};

} // namespace warptally
