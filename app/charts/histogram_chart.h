#pragma once

#include "app/charts/bar_layout.h"
#include "app/charts/plot.h"
#include "engine/run/request.h"

namespace warptally {

/// Qt Charts draws the axes. The bars are painted here in one go, because its bar series cannot overlap, and take tens
/// of milliseconds for a few thousand bins.
class HistogramChart : public Plot {
    Q_OBJECT

public:
    HistogramChart();

    void setHistogram(std::shared_ptr<const Result> result, BarStyle style);
    const BarLayout& barLayout() const { return m_layout; }

protected:
    void rebuild() override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Reading {
        QString title;
        std::vector<QStringList> lines; ///< For each channel shown: its name, count and share.
    };

    int plotPixels() const;
    void layOut();
    void pointAtBar(std::optional<std::size_t> bar);
    Reading readingOf(const Bar& bar) const;
    void paintBars(QPainter& painter) const;
    void paintClipMarks(QPainter& painter) const;
    void paintReading(QPainter& painter, const Bar& bar) const;

    std::shared_ptr<const Result> m_result;
    BarStyle m_style;
    BarLayout m_layout;
    std::optional<std::size_t> m_pointedAt;
};

} // namespace warptally
