// Files by their names: for the dialog, and for stepping through a folder.
#pragma once

#include "engine/run/engine.h"

#include <QString>

namespace warptally {

/// For QFileDialog.
QString openFilters();

/// Sorts the numbers in names by value, and letters whatever their case.
QString sortKey(const QString& name);

/// The file after this one in its folder, or with `by` -1 before it, among those of its kind. Numbers in names sort by
/// value. It is empty at either end.
std::string neighbourOf(const std::string& path, const FolderContent& folder, int by);

} // namespace warptally
