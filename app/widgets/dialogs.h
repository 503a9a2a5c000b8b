#pragma once

#include <QWidget>

#include <functional>

namespace warptally {

using UsePath = std::function<void(const QString&)>;

// Work goes on behind these dialogs. `start` is a folder, or a suggested file.
void askToOpen(QWidget& window, const QString& title, const QString& start, const QString& filters, const UsePath& use);
void askForFolder(QWidget& window, const QString& title, const QString& start, const UsePath& use);
void askToSave(QWidget& window, const QString& title, const QString& start, const QString& suffix, const UsePath& use);

/// For the channels or series of this name.
void askForColor(QWidget& window, const QString& name, const QColor& now);

} // namespace warptally
