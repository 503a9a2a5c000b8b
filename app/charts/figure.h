// A chart for a paper: on white, with a title, a legend and named axes.
#pragma once

#include "app/charts/captioned_plot.h"

namespace warptally {

/// With `density` pixels for each of the style's.
QImage figureImage(const CaptionedPlot& chart, const FigureStyle& style, double density = 3);
QByteArray figureFile(const CaptionedPlot& chart, const FigureStyle& style, FigureFormat format);

} // namespace warptally
