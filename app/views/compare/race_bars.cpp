#include "app/views/compare/race_bars.h"

#include "app/widgets/theme.h"

#include <QPainter>

namespace warptally {
namespace {

QRectF barAreaIn(const QRect& cell) {
    return QRectF(cell).adjusted(4, 4, -14, -4);
}

void drawRule(QPainter& painter, const QRect& cell, double place, const QColor& color) {
    const QRectF area = barAreaIn(cell);
    painter.fillRect(QRect(static_cast<int>(area.left() + place * area.width()), cell.top(), 1, cell.height()), color);
}

} // namespace

ScaleHeader::ScaleHeader(int column, QWidget* table) : QHeaderView(Qt::Horizontal, table), m_column(column) {}

void ScaleHeader::setTicks(std::vector<Tick> ticks) {
    m_ticks = std::move(ticks);
    updateSection(m_column);
}

void ScaleHeader::paintSection(QPainter* painter, const QRect& rect, int column) const {
    if (column != m_column || m_ticks.empty()) {
        QHeaderView::paintSection(painter, rect, column);
        return;
    }
    const QRectF area = barAreaIn(rect);
    painter->setPen(theme().muted);
    double freeUpTo = rect.right() + 1;
    for (std::size_t index = m_ticks.size(); index-- > 0;) {
        const Tick& tick = m_ticks[index];
        const double width = fontMetrics().horizontalAdvance(tick.label);
        const double centred = area.left() + tick.place * area.width() - width / 2;
        const double left = std::max(area.left(), std::min(centred, rect.right() - width));
        if (left + width <= freeUpTo) {
            painter->drawText(QRectF(left, rect.top(), width + 1, rect.height()), Qt::AlignVCenter, tick.label);
            freeUpTo = left - 6;
        }
    }
}

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QVariantList lengths = index.data(Lengths).toList();
    if (lengths.isEmpty()) {
        QStyledItemDelegate::paint(painter, option, index);
        return;
    }
    for (const Tick& tick : m_header->ticks()) {
        drawRule(*painter, option.rect, tick.place, theme().grid);
    }
    const QRectF area = barAreaIn(option.rect);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    double left = area.left();
    for (int part = 0; part < lengths.size(); ++part) {
        const double width = lengths[part].toDouble() > 0 ? std::max(lengths[part].toDouble() * area.width(), 2.0) : 0;
        painter->setBrush(index.data(Colors).toList()[part].value<QColor>());
        painter->drawRoundedRect(QRectF(left, area.top(), width, area.height()), 2.5, 2.5);
        left += width;
    }
    painter->setPen(theme().muted);
    const QString remark = index.data(Remark).toString();
    if (option.fontMetrics.horizontalAdvance(remark) + 16 < area.right() - left) {
        painter->drawText(QRectF(option.rect).adjusted(left - option.rect.left() + 8, 0, 0, 0), Qt::AlignVCenter,
                          remark);
    }
    if (const QVariant ceiling = index.data(CeilingPlace); ceiling.isValid()) {
        drawRule(*painter, option.rect, ceiling.toDouble(), theme().muted);
    }
    painter->restore();
}

} // namespace warptally
