#include "app/window/menu_entries.h"

#include "app/widgets/controls.h"

#include <QActionGroup>

namespace warptally {
namespace {

QFileDialog* makeFileDialog(QWidget& window, const QString& title, const QString& start, const QString& filters,
                            const UsePath& use) {
    auto* dialog = new QFileDialog(&window, title, start, filters);
    dialog->resize(860, 520);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &window, use);
    return dialog;
}

} // namespace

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

void askToOpen(QWidget& window, const QString& title, const QString& start, const QString& filters,
               const UsePath& use) {
    QFileDialog* const dialog = makeFileDialog(window, title, start, filters, use);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askToSave(QWidget& window, const QString& title, const QString& start, const QString& suffix, const UsePath& use) {
    QFileDialog* const dialog = makeFileDialog(window, title, start, suffix.toUpper() + " (*." + suffix + ")", use);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->open();
}

} // namespace warptally
