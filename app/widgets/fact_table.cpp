#include "app/widgets/fact_table.h"

#include "app/widgets/controls.h"

namespace warptally {

FactTable::FactTable(const QString& name, bool headed) : m_grid(new QGridLayout(this)), m_headed(headed) {
    setName(this, name);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_grid->setContentsMargins(0, 0, 0, 0);
    m_grid->setHorizontalSpacing(0);
    m_grid->setVerticalSpacing(5);
}

QLabel* FactTable::labelAt(int row, int column) {
    if (QLayoutItem* const item = m_grid->itemAtPosition(row, column)) {
        return static_cast<QLabel*>(item->widget());
    }
    const char* const unlessHeading = column == 0 ? "muted" : "";
    QLabel* const label = makeLabel({}, row == 0 && m_headed ? "title" : unlessHeading);
    label->setIndent(0);
    if (column != 0) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setContentsMargins(14, 0, 0, 0);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setFocusPolicy(Qt::NoFocus);
    }
    m_grid->addWidget(label, row, column);
    return label;
}

void FactTable::setLines(const std::vector<Line>& lines) {
    m_lines = lines;
    for (int row = 0; row < std::max<int>(m_grid->rowCount(), static_cast<int>(lines.size())); ++row) {
        const int used = row < std::ssize(lines) ? static_cast<int>(lines[row].size()) : 0;
        for (int column = 0; column < std::max(m_grid->columnCount(), used); ++column) {
            QLabel* const label = labelAt(row, column);
            const Cell cell = column < used ? lines[row][column] : Cell{};
            label->setVisible(column < used);
            label->setText(cell.text);
            label->setToolTip(plainToolTip(cell.toolTip));
            if (const QString sheet = cell.color.isValid() ? "color: " + cell.color.name() : "";
                sheet != label->styleSheet()) {
                label->setStyleSheet(sheet);
            }
        }
    }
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
