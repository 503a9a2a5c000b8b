// The chart for a paper: on white, with a title, a legend and named axes.
#pragma once

#include "app/charts/chart_content.h"

#include <QImage>

namespace warptally {

QImage figureImage(const ChartContent& content);
QByteArray figureSvg(const ChartContent& content);

} // namespace warptally
