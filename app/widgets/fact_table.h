#pragma once

#include <QGridLayout>
#include <QWidget>

class QLabel;

namespace warptally {

/// Names on the left, and one or more columns of values on the right. The values can be selected and copied.
class FactTable : public QWidget {
    Q_OBJECT

public:
    struct Cell {
        QString text;
        QString toolTip = {};
        QColor color = {};
    };
    using Line = std::vector<Cell>;

    /// Where `headed`, the first line is a title and column headings.
    explicit FactTable(const QString& name, bool headed = true);

    void setLines(const std::vector<Line>& lines);
    /// The values on the line with this name.
    QStringList valuesOf(const QString& name) const;

private:
    QLabel* labelAt(int row, int column);

    QGridLayout* m_grid;
    bool m_headed;
    std::vector<Line> m_lines;
};

} // namespace warptally
