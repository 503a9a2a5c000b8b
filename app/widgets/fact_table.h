#pragma once

#include <QWidget>

#include <functional>

namespace warptally {

/// Names on the left, and one or more columns of values on the right. It is painted, because a grid of labels takes
/// longer to lay out than a frame may. A right click copies it.
class FactTable : public QWidget {
    Q_OBJECT

public:
    struct Cell {
        QString text;
        QString toolTip = {};
        QColor color = {};
        std::function<void()> onClick = {};
    };
    using Line = std::vector<Cell>;

    /// Where `headed`, the first line is a title and column headings. So is a line with no name.
    explicit FactTable(const QString& name, bool headed = true);

    void setLines(std::vector<Line> lines);
    /// The values on the line with this name.
    QStringList valuesOf(const QString& name) const;
    /// Of value `column`, from 1, on the line with this name.
    QRect rectOf(const QString& name, std::size_t column) const;

    QSize sizeHint() const override { return m_size; }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool event(QEvent* event) override;

private:
    void measure();
    int lineHeight() const { return fontMetrics().height() + 5; }
    QFont fontOf(std::size_t row) const;
    QRect rectOf(std::size_t row, std::size_t column) const;
    Cell cellAt(const QPoint& point) const;
    QString asText() const;

    bool m_headed;
    std::vector<Line> m_lines;
    std::vector<int> m_widths;
    QSize m_size{0, 0};
};

} // namespace warptally
