#pragma once

#include <QTextDocument>
#include <QWidget>

namespace warptally {

/// Colours the text of `editor`, in the theme of the moment, and gives it a fixed font.
void showAsCuda(QWidget* editor, QTextDocument* document, double fontScale);

} // namespace warptally
