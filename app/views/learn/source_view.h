#pragma once

#include "kernels/emulator/step.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace warptally {

/// A kernel's own source, highlighted, with one line marked.
class SourceView : public QPlainTextEdit {
    Q_OBJECT

public:
    SourceView();

    void showSite(const kernels::emulator::Site& site);
    QString markedLine() const;

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void mark(bool centre);

    QSyntaxHighlighter* m_highlighter;
    std::string m_path;
    int m_line = 0;
};

} // namespace warptally
