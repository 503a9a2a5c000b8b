#include "app/views/explore/row_delegate.h"

#include "app/widgets/theme.h"

#include <QPainter>

#include <cmath>

namespace warptally {

void RowDelegate::paintMiniature(QPainter& painter, const QRectF& area, const Listing::Row& row) const {
    const Channels& channels = m_document.result()->source.channels;
    const std::optional<Interval> range = m_model.rangeOf(row);
    for (const unsigned channel : m_model.channels()) {
        std::array<float, 32> cells{};
        if (range) {
            addMiniature(*row, channel, *range, cells);
        }
        if (const float most = std::ranges::max(cells); most > 0 && channel < channels.size()) {
            QPolygonF line;
            for (const float count : cells) {
                line += QPointF(area.left() + area.width() * static_cast<double>(line.size()) / (cells.size() - 1),
                                area.bottom() - area.height() * std::sqrt(count / most));
            }
            painter.setPen(theme().channelColor(channels, channel));
            painter.drawPolyline(line);
        }
    }
}

void RowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QFontMetrics& metrics = option.fontMetrics;
    const Listing::Row& row = m_model.listing().rows().at(m_model.order().at(index.row()));
    const bool isTall = option.rect.height() >= 2 * metrics.height();
    const QRect whole(4, option.rect.top() + 3, m_table->viewport()->width() - 8, option.rect.height() - 6);
    QRect lower = whole;
    lower.setTop(isTall ? whole.top() + metrics.height() + 1 : whole.top());
    const int picture = m_table->columnViewportPosition(RowModel::Picture);
    const int figure = m_table->columnViewportPosition(RowModel::Figure);
    painter->save();
    painter->setClipRect(option.rect); // Each cell paints its part of the row.
    painter->fillRect(option.rect, option.state.testFlag(QStyle::State_Selected) ? theme().selected : theme().card);
    painter->setPen(row && row->problem ? theme().muted : theme().text);
    const QRect name(whole.topLeft(),
                     QSize(isTall ? whole.width() : picture - 6, isTall ? metrics.height() : whole.height()));
    painter->drawText(
        name, Qt::AlignVCenter | Qt::TextSingleLine,
        metrics.elidedText(index.siblingAtColumn(RowModel::Name).data().toString(), Qt::ElideLeft, name.width()));
    painter->setPen(isTall ? theme().muted : theme().text);
    painter->drawText(lower, Qt::AlignVCenter | Qt::AlignRight,
                      index.siblingAtColumn(RowModel::Figure).data().toString());
    if (row && m_document.result() && index.column() != RowModel::Figure) {
        painter->setRenderHint(QPainter::Antialiasing);
        paintMiniature(
            *painter,
            QRectF(QPointF(isTall ? whole.left() : picture + 2, lower.top() + 1), QPointF(figure - 14, lower.bottom())),
            row);
        if (!warningsIn(*row).isEmpty()) {
            painter->setPen(Qt::NoPen);
            painter->setBrush(row->problem ? theme().bad : theme().warning);
            painter->drawEllipse(QPointF(figure - 7, lower.center().y() + 1), 3.5, 3.5);
        }
    }
    painter->restore();
}

} // namespace warptally
