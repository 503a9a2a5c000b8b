#pragma once

#include <QTextDocument>
#include <QWidget>

namespace warptally {

/// Colours the text of `editor` in the theme of the moment: all of it, or only the fenced code of Markdown.
void highlightCuda(QWidget* editor, QTextDocument* document, bool onlyFenced = false);

/// Through its style sheet, which no other overrules.
void setCodeFont(QWidget* editor, double points);

} // namespace warptally
