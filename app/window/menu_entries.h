// What every menu is made with.
#pragma once

#include "app/widgets/dialogs.h"

#include <QDir>
#include <QMenu>

#include <functional>

namespace warptally {

class Segments;

/// Tests find it by its text.
QAction* addEntry(QMenu* menu, const QString& text, const QKeySequence& shortcut, const std::function<void()>& act);
/// For a switch of two positions.
void addSwitch(QMenu* menu, const QString& text, const QKeySequence& shortcut, Segments* segments);
/// A submenu with an entry for each position.
QAction* addChoices(QMenu* menu, const QString& title, const QStringList& entries, Segments* segments);

/// Keeps an entry enabled only while `holds`.
template <class State>
void enableWhile(QAction* action, State& state, const std::function<bool()>& holds) {
    action->setEnabled(holds());
    QObject::connect(&state, &State::changed, action, [action, holds] { action->setEnabled(holds()); });
}

} // namespace warptally
