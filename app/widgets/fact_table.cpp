#include "app/widgets/fact_table.h"

#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/report/text_table.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace warptally {

FactTable::FactTable(const QString& name, bool headed) : m_headed(headed) {
    setName(this, name);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setMouseTracking(true);
}

void FactTable::setLines(std::vector<Line> lines) {
    m_lines = std::move(lines);
    measure();
    setAccessibleDescription(asText());
    update();
}

QFont FactTable::fontOf(std::size_t row) const {
    return row == 0 && (m_headed || m_lines[0][0].text.isEmpty()) ? boldOf(font()) : font();
}

void FactTable::measure() {
    const QSize before = sizeHint();
    m_widths.clear();
    for (std::size_t row = 0; row < m_lines.size(); ++row) {
        const QFontMetrics metrics(fontOf(row));
        m_widths.resize(std::max(m_widths.size(), m_lines[row].size()));
        for (std::size_t column = 0; column < m_lines[row].size(); ++column) {
            const int width = std::min(metrics.horizontalAdvance(m_lines[row][column].text), 18 * metrics.height());
            m_widths[column] = std::max(m_widths[column], width + (column == 0 ? 1 : 12));
        }
    }
    m_size = {std::reduce(m_widths.begin(), m_widths.end()),
              std::max(lineHeight() * static_cast<int>(m_lines.size()) - 4, 0)};
    if (m_size != before) {
        updateGeometry();
    }
}

QRect FactTable::rectOf(std::size_t row, std::size_t column) const {
    const int top = lineHeight() * static_cast<int>(row) - 2;
    if (m_widths.size() == 2) { // A lone value has all the room that its name leaves.
        const int name = std::min(QFontMetrics(fontOf(row)).horizontalAdvance(m_lines[row][0].text) + 1, m_widths[0]);
        return column == 0 ? QRect(0, top, name, lineHeight()) : QRect(name + 8, top, width() - name - 8, lineHeight());
    }
    const auto before = static_cast<int>(column);
    const int spare = std::max(width() - m_size.width(), 0);
    const auto leftOf = [&](int index) {
        return std::reduce(m_widths.begin(), m_widths.begin() + index) +
               spare * index / static_cast<int>(m_widths.size());
    };
    return {leftOf(before), top, leftOf(before + 1) - leftOf(before), lineHeight()};
}

QRect FactTable::rectOf(const QString& name, std::size_t column) const {
    const auto line = std::ranges::find(m_lines, name, [](const Line& each) { return each.front().text; });
    return line == m_lines.end() ? QRect() : rectOf(line - m_lines.begin(), column);
}

FactTable::Cell FactTable::cellAt(const QPoint& point) const {
    const auto row = static_cast<std::size_t>((point.y() + 2) / lineHeight());
    for (std::size_t column = 0; row < m_lines.size() && column < m_lines[row].size(); ++column) {
        if (rectOf(row, column).contains(point)) {
            return m_lines[row][column];
        }
    }
    return {};
}

void FactTable::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (std::size_t row = 0; row < m_lines.size(); ++row) {
        painter.setFont(fontOf(row));
        for (std::size_t column = 0; column < m_lines[row].size(); ++column) {
            const Cell& cell = m_lines[row][column];
            const QColor usual = column == 0 && (row != 0 || !m_headed) ? theme().muted : theme().text;
            const QRect rect = rectOf(row, column);
            painter.setPen(cell.color.isValid() ? cell.color : cell.onClick ? theme().accent : usual);
            painter.drawText(
                rect, Qt::AlignVCenter | Qt::TextSingleLine | (column == 0 ? Qt::AlignLeft : Qt::AlignRight),
                cell.text.size() > 16 ? painter.fontMetrics().elidedText(cell.text, Qt::ElideRight, rect.width())
                                      : cell.text);
        }
    }
}

void FactTable::mouseMoveEvent(QMouseEvent* event) {
    setCursor(cellAt(event->pos()).onClick ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FactTable::mouseReleaseEvent(QMouseEvent* event) {
    if (const Cell cell = cellAt(event->pos()); cell.onClick && event->button() == Qt::LeftButton) {
        cell.onClick();
    }
}

void FactTable::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [title, text] : {std::pair("Copy Value", cellAt(event->pos()).text), {"Copy Table", asText()}}) {
        menu->addAction(title, [copied = text] { QGuiApplication::clipboard()->setText(copied); });
    }
    menu->popup(event->globalPos());
}

bool FactTable::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* const help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(cellAt(help->pos()).toolTip), this);
        return true;
    }
    if (event->type() == QEvent::FontChange) {
        measure();
    }
    return QWidget::event(event);
}

QString FactTable::asText() const {
    QString text;
    for (const Line& line : m_lines) {
        for (const Cell& cell : line) {
            const bool isName = &line == &m_lines.front() && line.front().text.isEmpty();
            text += (isName ? qt(csvText(cell.text.toStdString())) : cell.text) + (&cell == &line.back() ? "\n" : "\t");
        }
    }
    return text;
}

QStringList FactTable::valuesOf(const QString& name) const {
    QStringList values;
    for (const Line& line : m_lines) {
        for (std::size_t column = 1; column < line.size() && line.front().text == name; ++column) {
            values += line[column].text;
        }
    }
    return values;
}

} // namespace warptally
