#pragma once

#include <QMenuBar>

namespace warptally {

class Document;
class ExploreView;
class MainWindow;

/// Gives every action its menu entry and shortcut.
void addMenus(MainWindow& window, Document& document, ExploreView& explore);

} // namespace warptally
