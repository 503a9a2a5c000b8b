#include "app/window/header_bar.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {

HeaderBar::HeaderBar(Document& document, Segments* views) : m_document(document) {
    setRole(this, "header");
    m_name->setObjectName("Name");
    QPushButton* const open = makeButton("Open…");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 18, 9);
    layout->setSpacing(14);
    // The two sides are equally wide whatever they hold, which keeps the views in the middle.
    const auto addSide = [layout] {
        auto* side = new QWidget;
        side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(side, 1);
        auto* row = new QHBoxLayout(side);
        row->setContentsMargins(0, 0, 0, 0);
        return row;
    };
    QHBoxLayout* const left = addSide();
    left->setSpacing(14);
    left->addWidget(open);
    left->addWidget(m_name);
    left->addWidget(m_description, 1);
    layout->addWidget(views);
    QHBoxLayout* const right = addSide();
    right->addStretch();
    right->addWidget(m_light);
    right->addWidget(m_device);
    connect(open, &QPushButton::clicked, this, &HeaderBar::openWanted);
    connect(&document, &Document::changed, this, &HeaderBar::refresh);
    refresh();
}

void HeaderBar::refresh() {
    const auto& result = m_document.result();
    m_name->setText(result ? qt(shortName(result->source)) : "");
    m_description->setText(result ? qt(describeData(result->whole ? result->whole->info : result->source)) : "");
    const std::shared_ptr<const kernels::CardList>& list = m_document.cards();
    const auto index = static_cast<std::size_t>(m_document.request() ? m_document.request()->device.value_or(0) : 0);
    const bool hasCard = list && index < list->cards.size();
    setRole(m_light, hasCard ? "good" : "muted");
    if (hasCard) {
        m_device->setText(qt(list->cards[index].name + " · " + counted(list->cards[index].smCount, "SM")));
    } else {
        m_device->setText(list ? "No GPU · counting on the CPU" : "Looking for a GPU…");
    }
    m_device->setToolTip(list ? plainToolTip(qt(list->whyNone)) : "");
}

} // namespace warptally
