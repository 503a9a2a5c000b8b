#pragma once

#include "app/document/document.h"

#include <QDialog>

namespace warptally {

/// Asks for a recipe, and opens its data like a file.
void askForSynthetic(QWidget& window, Document& document);

} // namespace warptally
