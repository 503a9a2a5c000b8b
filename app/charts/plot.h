#pragma once

#include "app/charts/ticks.h"

#include <QChartView>

class QCategoryAxis;

namespace warptally {

/// A themed QChart whose axes both run from 0 to 1, with ticks where they are given. What is plotted does its own
/// scaling, so that a zero on a logarithmic axis, or a value past the range of float, cannot upset Qt Charts.
class Plot : public QChartView {
    Q_OBJECT

public:
    Plot();

protected:
    void setTicks(const std::vector<Tick>& x, const std::vector<Tick>& y);
    /// Asks `make` for fewer and fewer ticks, until their labels fit the plot's width.
    std::vector<Tick> fittingTicks(const std::function<std::vector<Tick>(int most)>& make, int most = 10) const;
    QPointF pointAt(double x, double y) const;
    /// Its points run from 0 to 1. The chart owns it.
    void addSeries(QAbstractSeries* series);

    /// Called when the size or the theme has changed.
    virtual void rebuild() = 0;

    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void restyle();

    QCategoryAxis* m_x;
    QCategoryAxis* m_y;
    std::vector<Tick> m_xTicks;
    std::vector<Tick> m_yTicks;
};

} // namespace warptally
