#include "app/views/explore/page_sliders.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"

namespace warptally {

PageSliders::PageSliders() {
    m_grid->setContentsMargins(0, 0, 0, 0);
    m_grid->setVerticalSpacing(0);
}

void PageSliders::addRow() {
    const Row& row = m_rows.emplace_back(Row{makeLabel({}, "muted"), new QSlider(Qt::Horizontal)});
    m_grid->addWidget(row.label, static_cast<int>(m_rows.size()), 0);
    m_grid->addWidget(row.slider, static_cast<int>(m_rows.size()), 1);
    connect(row.slider, &QSlider::valueChanged, this, [this] { emit turned(page()); });
}

std::uint64_t PageSliders::page() const {
    std::vector<std::uint64_t> indexes(m_rows.size());
    std::ranges::transform(m_rows, indexes.begin(), [](const Row& row) { return row.slider->value(); });
    return numberAt(m_axes, indexes);
}

void PageSliders::step(int by) {
    if (const std::uint64_t next = page() + by; next < elementsOf(m_axes)) {
        emit turned(next);
    }
}

void PageSliders::showPage(const Axes& axes, Content content, std::uint64_t page) {
    m_axes.clear();
    QStringList names;
    for (std::size_t number = 0; number < axes.size(); ++number) {
        if (const Axis& axis = axes[number]; axis.turnsPages() && axis.length > 1) {
            m_axes.push_back(axis);
            names += !axis.name.empty()                                         ? qt(printable(axis.name.substr(0, 16)))
                     : axis.role == Axis::Depth                                 ? "Depth"
                     : axis.role == Axis::Time                                  ? "Time"
                     : content == Content::Array || pageAxesOf(axes).size() > 1 ? QString("Axis %1:").arg(number)
                                                                                : "Page";
        }
    }
    while (m_rows.size() < m_axes.size()) {
        addRow();
    }
    const std::vector<std::uint64_t> indexes = indexesOf(m_axes, page);
    for (std::size_t at = 0; at < m_rows.size(); ++at) {
        const auto& [label, slider] = m_rows[at];
        label->setVisible(at < m_axes.size());
        slider->setVisible(at < m_axes.size());
        if (const QString name = names.value(static_cast<qsizetype>(at)); !name.isEmpty()) {
            const QSignalBlocker quiet(slider);
            setName(slider, name.section(':', 0, 0) + " shown");
            slider->setMaximum(static_cast<int>(std::min<std::uint64_t>(m_axes[at].length - 1, INT_MAX)));
            slider->setValue(static_cast<int>(indexes[at]));
            label->setText(name + " " + QString::number(indexes[at]));
            label->setMinimumWidth(fontMetrics().horizontalAdvance(name + " " + QString::number(slider->maximum())) +
                                   4);
        }
    }
}

} // namespace warptally
