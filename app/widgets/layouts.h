// Rows and columns, written as lists: makeRow({label, {field, 1}, Gap{8}, button}, {.spacing = 6}).
#pragma once

#include <QBoxLayout>

#include <functional>
#include <optional>

namespace warptally {

struct Gap {
    int pixels;
};

struct Stretch {
    int factor = 0;
};

/// Whatever a QBoxLayout takes, with the arguments that it takes it with.
struct BoxItem {
    BoxItem(QWidget* widget, int stretch = 0, Qt::Alignment alignment = {})
        : addTo([=](QBoxLayout* box) { box->addWidget(widget, stretch, alignment); }) {}
    BoxItem(QLayout* layout, int stretch = 0) : addTo([=](QBoxLayout* box) { box->addLayout(layout, stretch); }) {}
    BoxItem(Gap gap) : addTo([=](QBoxLayout* box) { box->addSpacing(gap.pixels); }) {}
    BoxItem(Stretch stretch) : addTo([=](QBoxLayout* box) { box->addStretch(stretch.factor); }) {}

    std::function<void(QBoxLayout*)> addTo;
};

struct BoxStyle {
    int spacing = -1; ///< By default, that of the layout around it.
    QMargins margins = {};
};

/// Returns `box`, which without a `style` keeps its own.
inline QBoxLayout* fillBox(QBoxLayout* box, std::initializer_list<BoxItem> items,
                           const std::optional<BoxStyle>& style = {}) {
    if (style) {
        box->setSpacing(style->spacing);
        box->setContentsMargins(style->margins);
    }
    for (const BoxItem& item : items) {
        item.addTo(box);
    }
    return box;
}

inline QBoxLayout* makeRow(std::initializer_list<BoxItem> items, const BoxStyle& style = {}) {
    return fillBox(new QHBoxLayout, items, style);
}

inline QBoxLayout* makeColumn(std::initializer_list<BoxItem> items, const BoxStyle& style = {}) {
    return fillBox(new QVBoxLayout, items, style);
}

} // namespace warptally
