#pragma once

#include "app/charts/plot.h"
#include "app/options/figure_style.h"

namespace warptally {

struct Swatch {
    QColor color;
    bool isDashed = false;

    void paint(QPainter& painter, const QPointF& leftCenter) const;
};

struct Captions {
    QString x;
    QString y;
    // Only a figure has these. The window says them around the chart.
    QString title = {};
    std::vector<std::pair<QString, Swatch>> legend = {};
    QString note = {};
};

/// A plot with named axes, which can also stand alone as a figure.
class CaptionedPlot : public Plot {
    Q_OBJECT

public:
    CaptionedPlot();

    /// The default ones, before a figure's style replaces any.
    virtual Captions captions() const = 0;
    /// With the same content, in the colours of the current theme.
    virtual std::unique_ptr<CaptionedPlot> copy() const = 0;
    /// Lays it out off the screen, at the style's size. Its bars are then `density` times as fine as its pixels.
    void makeFigure(const FigureStyle& style, double density);

protected:
    bool isFigure() const { return m_style.has_value(); }
    double density() const { return isFigure() ? m_density : devicePixelRatioF(); }
    /// Makes room for the captions, and so much more above and on the right.
    void layOutCaptions(int above, int right);
    void drawCaptions(QPainter& painter) const;
    void drawFocus(QPainter& painter) const;

private:
    int lineHeight() const { return fontMetrics().height() + 4; }

    std::optional<FigureStyle> m_style;
    double m_density = 1;
    Captions m_shown;
    std::vector<QPoint> m_legendPlaces;
    int m_noteTop = 0;
};

} // namespace warptally
