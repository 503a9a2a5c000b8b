#pragma once

#include "app/views/explore/row_model.h"

#include <QStyledItemDelegate>
#include <QTableView>

namespace warptally {

/// Paints a row's name, its small histogram, a mark where it has warnings, and its figure. In a row that is two lines
/// tall, the name has the first to itself.
class RowDelegate : public QStyledItemDelegate {
public:
    RowDelegate(QTableView* table, const Document& document, const RowModel& model)
        : QStyledItemDelegate(table), m_table(table), m_document(document), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    void paintMiniature(QPainter& painter, const QRectF& area, const Listing::Row& row) const;

    const QTableView* m_table;
    const Document& m_document;
    const RowModel& m_model;
};

} // namespace warptally
