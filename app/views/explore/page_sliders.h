#pragma once

#include "engine/dataset/entry.h"

#include <QGridLayout>
#include <QLabel>
#include <QSlider>

namespace warptally {

/// A slider for each axis that turns pages.
class PageSliders : public QWidget {
    Q_OBJECT

public:
    PageSliders();

    /// `axes` are all of the entry's. Those of an array go by their numbers.
    void showPage(const Axes& axes, Content content, std::uint64_t page);
    /// To the next page, or with -1 the one before.
    void step(int by);

signals:
    void turned(std::uint64_t page);

private:
    struct Row {
        QLabel* label;
        QSlider* slider;
    };

    void addRow();
    std::uint64_t page() const;

    QGridLayout* m_grid = new QGridLayout(this);
    Axes m_axes;
    std::vector<Row> m_rows; ///< One for each of `m_axes`, and then any that are spare.
};

} // namespace warptally
