#pragma once

#include "app/charts/bar_painter.h"

namespace warptally {

/// Qt Charts draws the axes. The bars are painted in one go, because its bar series cannot overlap, and take tens of
/// milliseconds for a few thousand bins. It asks for a zoom or a selection, and shows the one that it is given.
class HistogramChart : public CaptionedPlot {
    Q_OBJECT

public:
    HistogramChart();

    void setContent(ChartContent content);
    void setSelection(const std::optional<ValueSelection>& selection);
    void setCuts(const std::vector<CutMark>& cuts);
    const std::vector<CutMark>& cuts() const { return m_cuts; }
    /// A copy, as showing any widget may resize the chart, which makes them afresh.
    std::vector<ChartTrace> traces() const { return m_traces; }
    const ChartContent& content() const { return m_content; }
    const BarLayout& barLayout() const { return m_layout; }

    /// Makes the view `factor` times as narrow, around the bar that is pointed at.
    void zoomBy(double factor);

    Captions captions() const override { return m_content.result ? captionsOf(m_content, m_traces) : Captions{}; }
    std::unique_ptr<CaptionedPlot> copy() const override;

signals:
    void zoomWanted(const std::optional<warptally::Interval>& zoom);
    void selectionWanted(const std::optional<warptally::ValueSelection>& selection);
    void leavingOutWanted(const warptally::ValueSelection& values);
    void cutWanted(warptally::Value value);

protected:
    void rebuild() override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Drag {
        double from; ///< From 0 to 1 across the plot.
        Scale view;
        enum { Pans, Selects, Cuts } kind;
        bool moved = false;
    };

    BarPainter painterOn(QPainter& painter) const;
    bool isOnCut(const QPointF& position) const;
    void cutAt(double place);
    int plotPixels() const;
    double placeAt(const QPointF& position) const;
    std::size_t barNear(double place) const;
    void layOut();
    std::vector<Tick> valueTicks() const;
    void hover(std::optional<double> place);
    void showPart(const Scale& view, double from, double to);
    void selectBetween(double from, double to, bool leavesOut = false);

    ChartContent m_content;
    std::optional<ValueSelection> m_selection;
    std::vector<CutMark> m_cuts;
    std::vector<ChartTrace> m_traces;
    BarLayout m_layout;
    std::vector<ClipMark> m_clipped;
    QImage m_bars;                   ///< Null until the layout is painted.
    std::optional<double> m_pointer; ///< From 0 to 1 across the plot.
    BarReading m_reading;
    std::optional<double> m_anchor; ///< Where a selection by keyboard began.
    std::optional<Drag> m_drag;
};

} // namespace warptally
