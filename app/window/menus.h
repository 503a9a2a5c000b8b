#pragma once

#include <QMenuBar>

namespace warptally {

class Comparison;
class Document;
class MainWindow;

/// Gives every action its menu entry and shortcut.
void addMenus(MainWindow& window, Document& document, Comparison& comparison);

// The three of them that work on the open data.
void addFileMenu(MainWindow& window, Document& document, Comparison& comparison);
void addEditMenu(MainWindow& window, Document& document);
void addExploreMenu(MainWindow& window, Document& document);

} // namespace warptally
