// The drawing of a race table's bars, and of the scale above them.
#pragma once

#include "app/charts/ticks.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace warptally {

/// What an item tells its bar. Lengths and the ceiling's place go from 0 to 1.
enum BarRole { Lengths = Qt::UserRole, Colors, CeilingPlace, Remark };

/// The headings of a table, one of which can give way to ticks.
class ScaleHeader : public QHeaderView {
    Q_OBJECT

public:
    ScaleHeader(int column, QWidget* table);

    const std::vector<Tick>& ticks() const { return m_ticks; }
    /// From left to right. Where two labels would touch, the later one is drawn.
    void setTicks(std::vector<Tick> ticks);

protected:
    void paintSection(QPainter* painter, const QRect& rect, int column) const override;

private:
    int m_column;
    std::vector<Tick> m_ticks;
};

class BarDelegate : public QStyledItemDelegate {
public:
    explicit BarDelegate(ScaleHeader* header) : QStyledItemDelegate(header), m_header(header) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const ScaleHeader* m_header;
};

} // namespace warptally
