#include "app/charts/figure.h"

#include "app/charts/histogram_chart.h"
#include "app/widgets/theme.h"

#include <QBuffer>
#include <QGraphicsLayout>
#include <QSvgGenerator>

namespace warptally {
namespace {

constexpr QSize figureSize(900, 520);

void paintFigure(const ChartContent& content, QPaintDevice& target, double density) {
    const auto onWhite = useLightTheme();
    HistogramChart chart(density);
    chart.setAttribute(Qt::WA_DontShowOnScreen);
    chart.resize(figureSize);
    chart.show();
    chart.setContent(content);
    chart.chart()->layout()->activate();
    QPainter painter(&target);
    painter.setRenderHint(QPainter::Antialiasing);
    chart.render(&painter, QRectF(QPointF(), figureSize), chart.rect());
}

} // namespace

QImage figureImage(const ChartContent& content) {
    constexpr int density = 3;
    QImage image(figureSize * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    image.fill(Qt::white);
    paintFigure(content, image, density);
    image.setDevicePixelRatio(1);
    return image;
}

QByteArray figureSvg(const ChartContent& content) {
    QBuffer text;
    QSvgGenerator svg;
    svg.setOutputDevice(&text);
    svg.setSize(figureSize);
    svg.setViewBox(QRect(QPoint(), figureSize));
    svg.setResolution(QWidget().logicalDpiY());
    svg.setTitle("Histogram"); // Older versions of Qt do not escape these two, so no name goes into them.
    svg.setDescription("Drawn by WarpTally");
    paintFigure(content, svg, 2);
    return text.data();
}

} // namespace warptally
