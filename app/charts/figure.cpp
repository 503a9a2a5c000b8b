#include "app/charts/figure.h"

#include "app/widgets/snapshot.h"
#include "app/widgets/theme.h"

#include <QGraphicsLayout>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace warptally {
namespace {

void paintFigure(const CaptionedPlot& original, const FigureStyle& style, QPaintDevice& target, double density) {
    const auto onWhite = useLightTheme();
    const std::unique_ptr<CaptionedPlot> chart = original.copy();
    chart->makeFigure(style, density);
    chart->chart()->layout()->activate();
    QPainter painter(&target);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::LosslessImageRendering);
    chart->render(&painter, QRectF(0, 0, style.width, style.height), chart->rect());
}

} // namespace

QImage figureImage(const CaptionedPlot& chart, const FigureStyle& style, double density) {
    QImage image(QSize(style.width, style.height) * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    image.fill(Qt::white);
    paintFigure(chart, style, image, density);
    image.setDevicePixelRatio(1);
    const int dotsPerMeter = qRound(96 * density / 0.0254);
    image.setDotsPerMeterX(dotsPerMeter);
    image.setDotsPerMeterY(dotsPerMeter);
    return image;
}

QByteArray figureFile(const CaptionedPlot& chart, const FigureStyle& style, FigureFormat format) {
    const QSize size(style.width, style.height);
    if (format == FigureFormat::Png) {
        return pngOf(figureImage(chart, style));
    }
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (format == FigureFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setSize(size);
        svg.setViewBox(QRect(QPoint(), size));
        svg.setResolution(chart.logicalDpiY());
        svg.setTitle("Histogram"); // Older versions of Qt do not escape these two, so no name goes into them.
        svg.setDescription("Drawn by WarpTally");
        paintFigure(chart, style, svg, 2);
    } else {
        QPdfWriter pdf(&bytes);
        pdf.setCreator("WarpTally");
        pdf.setResolution(chart.logicalDpiY()); // Text then takes the room that it was given on the screen.
        pdf.setPageSize(QPageSize(QSizeF(size) / chart.logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintFigure(chart, style, pdf, 2);
    }
    return bytes.data();
}

} // namespace warptally
