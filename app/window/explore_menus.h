// The menus that work on the open data.
#pragma once

namespace warptally {

class Comparison;
class Document;
class MainWindow;

void addFileMenu(MainWindow& window, Document& document, Comparison& comparison);
void addEditMenu(MainWindow& window, Document& document);
void addExploreMenu(MainWindow& window, Document& document);

} // namespace warptally
