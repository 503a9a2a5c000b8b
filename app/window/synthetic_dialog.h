#pragma once

#include "app/document/document.h"

#include <QDialog>

namespace warptally {

/// Asks for a recipe, and opens its data like a file.
class SyntheticDialog : public QDialog {
    Q_OBJECT

public:
    SyntheticDialog(Document& document, QWidget* parent);
};

} // namespace warptally
