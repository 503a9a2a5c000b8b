#include "app/views/learn/source_view.h"

#include "app/views/learn/cuda_highlighter.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"
#include "engine/trace/experiment.h"

#include <QAbstractTextDocumentLayout>
#include <QFile>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace warptally {

SourceView::SourceView() {
    setName(this, "Kernel source");
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFocusPolicy(Qt::ClickFocus);
    highlightCuda(this, document());
    setMinimumHeight(4 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
}

void SourceView::showSite(const kernels::emulator::Site& site) {
    const bool otherFile = std::exchange(m_path, sourceOf(site)) != sourceOf(site);
    const int line = static_cast<int>(site.line) - 1;
    if (!otherFile && line == m_line) {
        return;
    }
    if (otherFile) {
        QFile file(":/kernels/" + qt(m_path));
        setPlainText(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
    }
    QTextCursor unmarked(markedBlock().isValid() ? markedBlock() : document()->begin());
    if (otherFile) {
        unmarked.select(QTextCursor::Document);
    }
    QTextBlockFormat unwrapped;
    unwrapped.setNonBreakableLines(true);
    unmarked.setBlockFormat(unwrapped);
    m_line = line;
    mark();
    reveal(otherFile);
}

QTextBlock SourceView::markedBlock() const {
    return document()->findBlockByNumber(m_line);
}

QString SourceView::markedLine() const {
    return markedBlock().text().trimmed();
}

void SourceView::mark() {
    const QString text = markedBlock().text();
    const auto indent = std::ranges::find_if_not(text, [](QChar letter) { return letter.isSpace(); }) - text.begin();
    const double hang = QFontMetricsF(font()).horizontalAdvance(' ') * static_cast<double>(indent + 2);
    QTextBlockFormat format;
    format.setLeftMargin(hang);
    format.setTextIndent(-hang);
    QTextCursor(markedBlock()).setBlockFormat(format);
    viewport()->update();
}

QRect SourceView::markedRect() const {
    const QRect line = document()->documentLayout()->blockBoundingRect(markedBlock()).toRect();
    return {0, line.top() - verticalScrollBar()->value(), viewport()->width(), line.height()};
}

void SourceView::reveal(bool centre) {
    document()->size(); // Finishes the layout, which gives the scroll bar its range.
    const QRect line = markedRect();
    const int spare = fontMetrics().height();
    if (centre || line.top() < spare || line.bottom() > viewport()->height() - spare) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() + line.center().y() - viewport()->height() / 2);
    }
    horizontalScrollBar()->setValue(0);
}

void SourceView::paintEvent(QPaintEvent* event) {
    QPainter(viewport()).fillRect(markedRect(), theme().selected);
    QTextEdit::paintEvent(event);
}

void SourceView::resizeEvent(QResizeEvent* event) {
    QTextEdit::resizeEvent(event);
    reveal(true);
}

} // namespace warptally
