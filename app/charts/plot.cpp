#include "app/charts/plot.h"

#include "app/widgets/theme.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>

namespace warptally {
namespace {

void showTicks(QCategoryAxis* axis, const std::vector<Tick>& ticks) {
    for (const QString& label : axis->categoriesLabels()) {
        axis->remove(label);
    }
    axis->setStartValue(-1);
    for (const Tick& tick : ticks) {
        axis->append(tick.label.toHtmlEscaped(), tick.place);
    }
}

} // namespace

Plot::Plot() : m_x(new QCategoryAxis), m_y(new QCategoryAxis) {
    setFrameShape(QFrame::NoFrame);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setAcceptDrops(false); // A dropped file is the window's.
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({0, 12, 16, 0});

    auto* anchor = new QLineSeries; // Axes take their range only once a series is attached.
    chart()->addSeries(anchor);
    for (QCategoryAxis* const axis : {m_x, m_y}) {
        chart()->addAxis(axis, axis == m_x ? Qt::AlignBottom : Qt::AlignLeft);
        anchor->attachAxis(axis);
        axis->setRange(0, 1);
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
    }
    m_x->setGridLineVisible(false);
    restyle();
    onThemeChange(this, [this] {
        if (isVisible()) {
            restyle();
            rebuild();
        }
    });
}

void Plot::restyle() {
    setBackgroundBrush(theme().card);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    for (QCategoryAxis* const axis : {m_x, m_y}) {
        axis->setLabelsColor(theme().muted);
        axis->setLabelsFont(small);
        axis->setGridLineColor(theme().grid);
    }
}

void Plot::setTicks(const std::vector<Tick>& x, const std::vector<Tick>& y) {
    if (x != m_xTicks) {
        showTicks(m_x, m_xTicks = x);
    }
    if (y != m_yTicks) {
        showTicks(m_y, m_yTicks = y);
    }
}

std::vector<Tick> Plot::fittingTicks(const std::function<std::vector<Tick>(int most)>& make, int most) const {
    const int space = most > 10 ? 10 : 32;
    for (;; --most) {
        std::vector<Tick> ticks = make(most);
        int widest = 0;
        for (const Tick& tick : ticks) {
            widest = std::max(widest, fontMetrics().horizontalAdvance(tick.label));
        }
        if (most == 1 || (widest + space) * std::ssize(ticks) <= width() - 80) {
            return ticks;
        }
    }
}

void Plot::addSeries(QAbstractSeries* series) {
    chart()->addSeries(series);
    series->attachAxis(m_x);
    series->attachAxis(m_y);
    m_x->setRange(0, 1);
    m_y->setRange(0, 1);
}

QPointF Plot::pointAt(double x, double y) const {
    const QRectF area = chart()->plotArea();
    return {area.left() + x * area.width(), area.bottom() - y * area.height()};
}

void Plot::showEvent(QShowEvent* event) {
    QChartView::showEvent(event);
    restyle(); // The theme may have changed while it was hidden.
    rebuild();
}

void Plot::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    rebuild();
}

} // namespace warptally
