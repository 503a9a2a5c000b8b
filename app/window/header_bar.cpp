#include "app/window/header_bar.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {

QWidget* makeHeaderBar(Document& document, Segments* views, const std::function<void()>& askForFile) {
    auto* name = new ElidedLabel("title");
    auto* description = new ElidedLabel("muted");
    QLabel* const light = makeLabel("●", "muted");
    QLabel* const device = makeLabel({}, "muted");
    name->setObjectName("Name");
    QPushButton* const open = makeButton("Open…");
    QWidget* const left = makeFrame(makeRow({open, name, {description, 1}}, {.spacing = 14}));
    QWidget* const right = makeFrame(makeRow({Stretch{}, light, device}));
    // The two sides are equally wide whatever they hold, which keeps the views in the middle.
    left->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    right->setSizePolicy(left->sizePolicy());
    QFrame* const bar =
        makeFrame(makeRow({{left, 1}, views, {right, 1}}, {.spacing = 14, .margins = {12, 4, 18, 9}}), "header");

    const auto refresh = [=, &document] {
        const auto& result = document.result();
        name->setText(result ? qt(shortName(result->source)) : "");
        description->setText(result ? qt(describeData(result->whole ? result->whole->info : result->source)) : "");
        const std::shared_ptr<const kernels::CardList>& list = document.cards();
        const auto index = static_cast<std::size_t>(document.request() ? document.request()->device.value_or(0) : 0);
        const bool hasCard = list && index < list->cards.size();
        setRole(light, hasCard ? "good" : "muted");
        if (hasCard) {
            device->setText(qt(list->cards[index].name + " · " + counted(list->cards[index].smCount, "SM")));
        } else {
            device->setText(list ? "No GPU · counting on the CPU" : "Looking for a GPU…");
        }
        device->setToolTip(list ? plainToolTip(qt(list->whyNone)) : "");
    };
    refresh();
    QObject::connect(&document, &Document::changed, bar, refresh);
    QObject::connect(open, &QPushButton::clicked, bar, askForFile);
    return bar;
}

} // namespace warptally
