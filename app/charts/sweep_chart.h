#pragma once

#include "app/charts/plot.h"
#include "engine/measure/sweep.h"

#include <map>

class QLineSeries;

namespace warptally {

/// A line of GB/s for each method, and their names beside them. Pointing at either, or the arrow keys, single one out.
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
    /// From the one that ends highest.
    const std::vector<Line>& lines() const { return m_lines; }
    /// Where each one's name stands: in several columns, where one is too short.
    std::vector<QRectF> legend() const;
    /// The name of the line that stands out and shows its figures, or nothing.
    const std::string& singledOut() const { return m_singledOut; }

protected:
    void rebuild() override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void makeSeries();
    double placeOf(double order) const;
    QPointF placeOf(const SweepPoint& point) const;
    bool recedes(const Line& line) const;
    QPolygonF pointsOf(const Line& line) const;
    // An index of -1 is no line.
    std::ptrdiff_t lineAt(const QPointF& point) const;
    std::ptrdiff_t singledOutIndex() const;
    void singleOut(std::ptrdiff_t index);
    /// Its markers, and its entry in the legend.
    void drawMarks(QPainter& painter, const Line& line, const QRectF& entry) const;
    void drawFigures(QPainter& painter, const Line& line) const;

    std::vector<Line> m_lines;
    std::vector<QLineSeries*> m_series;
    QString m_emptyText;
    std::string m_singledOut;
    std::map<double, QString> m_places; ///< The labels along the axis, by their order.
    Scale m_y;
    std::size_t m_legendRows = 1;
    std::vector<int> m_legendWidths; ///< Of its columns.
};

} // namespace warptally
