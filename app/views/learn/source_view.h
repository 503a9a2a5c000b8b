#pragma once

#include "kernels/emulator/step.h"

#include <QTextEdit>

namespace warptally {

/// A kernel's own source, highlighted, with one line marked. Only that line wraps, so that it is whole in a narrow pane
/// while the code around it keeps its shape.
class SourceView : public QTextEdit {
    Q_OBJECT

public:
    SourceView();

    void showSite(const kernels::emulator::Site& site);
    QString markedLine() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QTextBlock markedBlock() const;
    QRect markedRect() const;
    void mark();
    void reveal(bool centre);

    std::string m_path;
    int m_line = 0;
};

} // namespace warptally
