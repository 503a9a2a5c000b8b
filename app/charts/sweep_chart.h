#pragma once

#include "app/charts/plot.h"
#include "engine/measure/sweep.h"

class QLineSeries;

namespace warptally {

/// One colour for each method, wherever it appears.
QColor methodColor(const std::string& name);

/// A line of GB/s for each method, named at its end.
class SweepChart : public Plot {
    Q_OBJECT

public:
    struct Line {
        SweepLine data;
        bool dashed = false; ///< Recorded elsewhere, beside lines that were measured here.
    };

    SweepChart();

    /// `emptyText` shows where there are no lines.
    void setLines(std::vector<Line> lines, const QString& emptyText);
    const std::vector<Line>& lines() const { return m_lines; }

protected:
    void rebuild() override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    std::vector<Line> m_lines;
    std::vector<QLineSeries*> m_series;
    QString m_emptyText;
    Scale m_y;
};

} // namespace warptally
