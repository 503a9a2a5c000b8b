#include "app/window/header_bar.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {

HeaderBar::HeaderBar(Document& document, Segments* views) : m_document(document) {
    setRole(this, "header");
    m_name->setObjectName("Name");
    QPushButton* const open = makeButton("Open…");
    QWidget* const left = makeFrame(makeRow({open, m_name, {m_description, 1}}, {.spacing = 14}));
    QWidget* const right = makeFrame(makeRow({Stretch{}, m_light, m_device}));
    // The two sides are equally wide whatever they hold, which keeps the views in the middle.
    left->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    right->setSizePolicy(left->sizePolicy());
    setLayout(makeRow({{left, 1}, views, {right, 1}}, {.spacing = 14, .margins = {12, 4, 18, 9}}));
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
