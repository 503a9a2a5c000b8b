#pragma once

#include <QMenuBar>

namespace warptally {

class Comparison;
class Document;
class MainWindow;

/// Gives every action its menu entry and shortcut.
void addMenus(MainWindow& window, Document& document, Comparison& comparison);

} // namespace warptally
