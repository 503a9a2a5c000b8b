#include "app/views/learn/bar_list.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QPainter>

namespace warptally {

BarList::BarList(const QString& name, double pitch) : m_pitch(pitch) {
    setName(this, name);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QSize BarList::sizeHint() const {
    return {0, static_cast<int>(m_pitch * fontMetrics().height() * static_cast<double>(m_bars.size()))};
}

void BarList::setBars(std::vector<Bar> bars) {
    m_bars = std::move(bars);
    updateGeometry();
    QStringList spoken;
    for (const Bar& bar : m_bars) {
        spoken += bar.name + ": " + bar.figure;
    }
    setAccessibleDescription(spoken.join(". "));
    update();
}

void BarList::paintEvent(QPaintEvent* /*event*/) {
    constexpr double gap = 10;
    double names = 0;
    double figures = 0;
    double longest = std::numeric_limits<double>::min();
    for (const Bar& bar : m_bars) {
        names = std::max<double>(names, bar.parts.empty() ? 0 : fontMetrics().horizontalAdvance(bar.name));
        figures = std::max<double>(figures, fontMetrics().horizontalAdvance(bar.figure));
        longest = std::max(longest, std::transform_reduce(bar.parts.begin(), bar.parts.end(), 0.0, std::plus(),
                                                          std::mem_fn(&Part::length)));
    }
    const double scale = std::max(width() - names - figures - 2 * gap, 0.0) / longest;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF row(0, 0, width(), m_pitch * fontMetrics().height());
    for (const Bar& bar : m_bars) {
        painter.setPen(bar.parts.empty() ? theme().muted : theme().text);
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignLeft, bar.name);
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, bar.figure);
        double left = names + gap;
        for (const Part& part : bar.parts) {
            const double length = std::max(part.length * scale, 1.0);
            painter.fillRect(QRectF(left, row.top() + row.height() * 0.24, length, row.height() * 0.52), part.color);
            left += length;
        }
        row.translate(0, row.height());
    }
}

} // namespace warptally
