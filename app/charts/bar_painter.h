// Paints inside the axes of a histogram chart.
#pragma once

#include "app/charts/chart_text.h"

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
    /// Behind the bars of the selected values.
    void band(const ValueSelection& selection) const;
    /// Where a sensor's black and white are.
    void levels() const;
    void clipped(const std::vector<ClipMark>& marks) const;
    /// Beside `bar`, and left of `right`.
    void reading(const Bar& bar, const BarReading& reading, double right) const;
    void cuts(const std::vector<CutMark>& marks) const;
    /// Where the mark's line is. Negative where it is out of sight.
    double xOf(const CutMark& mark) const;
};

} // namespace warptally
