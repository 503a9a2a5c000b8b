#include "app/window/menu_entries.h"

#include "app/widgets/controls.h"

#include <QActionGroup>

namespace warptally {

QAction* addEntry(QMenu* menu, const QString& text, const QKeySequence& shortcut, const std::function<void()>& act) {
    QAction* const action = menu->addAction(text);
    action->setObjectName(QString(text).remove('&'));
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, menu, act);
    return action;
}

void addSwitch(QMenu* menu, const QString& text, const QKeySequence& shortcut, Segments* segments) {
    QAction* const action =
        addEntry(menu, text, shortcut, [segments] { segments->setCurrent(1 - segments->current()); });
    action->setCheckable(true);
    QObject::connect(segments, &Segments::currentChanged, action,
                     [action](int index) { action->setChecked(index == 1); });
}

QAction* addChoices(QMenu* menu, const QString& title, const QStringList& entries, Segments* segments) {
    QMenu* const choices = menu->addMenu(title);
    auto* group = new QActionGroup(choices);
    for (int index = 0; index < entries.size(); ++index) {
        group->addAction(addEntry(choices, entries[index], {}, [segments, index] { segments->setCurrent(index); }))
            ->setCheckable(true);
    }
    const auto follow = [group](int index) { group->actions().at(index)->setChecked(true); };
    follow(segments->current());
    QObject::connect(segments, &Segments::currentChanged, group, follow);
    return choices->menuAction();
}

} // namespace warptally
