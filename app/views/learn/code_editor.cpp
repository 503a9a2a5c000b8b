#include "app/views/learn/code_editor.h"

#include "app/views/learn/cuda_highlighter.h"
#include "app/widgets/controls.h"
#include "app/widgets/theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

#include <cmath>

namespace warptally {
namespace {

constexpr int indentWidth = 4;

QString indentOf(const QString& line) {
    return line.left(std::ranges::find_if_not(line, [](QChar letter) { return letter.isSpace(); }) - line.begin());
}

} // namespace

CodeEditor::CodeEditor() {
    setName(this, "Kernel text");
    setAccessibleDescription("Tab indents. Escape leaves the editor.");
    highlightCuda(this, document());
    setLineWrapMode(NoWrap);
    m_margin->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeMargin);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
    placeMargin();
}

void CodeEditor::replaceText(const QString& text) {
    if (document()->isEmpty() && !document()->isUndoAvailable()) {
        setPlainText(text);
    } else if (text != toPlainText()) {
        const int position = textCursor().position();
        const int scrolled = verticalScrollBar()->value();
        QTextCursor cursor(document());
        cursor.select(QTextCursor::Document);
        cursor.insertText(text);
        cursor.setPosition(std::min(position, cursor.position()));
        setTextCursor(cursor);
        verticalScrollBar()->setValue(scrolled);
        markProblems({});
    }
}

void CodeEditor::goToLine(unsigned line) {
    if (const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1); block.isValid()) {
        QTextCursor cursor(block);
        cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor,
                            static_cast<int>(indentOf(block.text()).size()));
        setTextCursor(cursor);
    }
}

void CodeEditor::markProblems(const std::vector<unsigned>& lines) {
    m_problems.clear();
    for (const unsigned line : lines) {
        if (const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1); block.isValid()) {
            // After its first letter, so that a new line above or below does not take the mark.
            m_problems.emplace_back(block).setPosition(
                block.position() + std::min(static_cast<int>(indentOf(block.text()).size()) + 1, block.length() - 1));
        }
    }
    viewport()->update();
}

std::vector<unsigned> CodeEditor::problemLines() const {
    std::vector<unsigned> lines(m_problems.size());
    std::ranges::transform(m_problems, lines.begin(), [](const QTextCursor& mark) { return mark.blockNumber() + 1; });
    return lines;
}

void CodeEditor::markStep(unsigned line) {
    bool isInSight = line == 0 || hasFocus();
    forEachLineInSight([&](const QTextBlock&, unsigned own, const QRectF& area) {
        isInSight |= own == line && area.bottom() <= viewport()->height();
    });
    if (std::exchange(m_step, line) != line && !isInSight) {
        verticalScrollBar()->setValue(static_cast<int>(line) - verticalScrollBar()->pageStep() / 2);
    }
    viewport()->update();
    m_margin->update();
}

void CodeEditor::setNotes(std::map<unsigned, QStringList> notes) {
    m_notes = std::move(notes);
    viewport()->update();
}

void CodeEditor::fit(const QString& text, QSize room, double mostPoints) {
    constexpr double leastPoints = 7.5;
    const QStringList lines = text.trimmed().split('\n');
    // A line of this length, which most counting is on, leaves room for its note.
    qsizetype columns = 60;
    for (const QString& line : lines) {
        columns = std::max(columns, line.size());
    }
    QFont tried(codeFamily());
    tried.setPointSizeF(std::floor(mostPoints * 4) / 4);
    while (tried.pointSizeF() > leastPoints) {
        const QFontMetricsF metrics(tried);
        if (metrics.horizontalAdvance(QString(columns + 2, '0')) + 28 <= room.width() &&
            std::ceil(metrics.height()) * static_cast<double>(lines.size() + 1) + 12 <= room.height()) {
            break;
        }
        tried.setPointSizeF(tried.pointSizeF() - 0.25);
    }
    setCodeFont(this, tried.pointSizeF());
    setTabStopDistance(indentWidth * QFontMetricsF(tried).horizontalAdvance(' '));
    placeMargin();
}

void CodeEditor::forEachLineInSight(
    const std::function<void(const QTextBlock&, unsigned, const QRectF&)>& visit) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > viewport()->height()) {
            break;
        }
        visit(block, static_cast<unsigned>(block.blockNumber()) + 1,
              QRectF(0, top, viewport()->width(), block.layout()->boundingRect().height()));
    }
}

void CodeEditor::placeMargin() {
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99))) + 16;
    setViewportMargins(width, 0, 0, 0);
    m_margin->resize(width, m_margin->height());
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    // To set the margins here would resize the viewport again, without end where a scroll bar comes and goes.
    m_margin->setGeometry(contentsRect().left(), viewport()->y(), m_margin->width(), viewport()->height());
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_margin || event->type() != QEvent::Paint) {
        return QPlainTextEdit::eventFilter(watched, event);
    }
    QPainter painter(m_margin);
    painter.setFont(font());
    forEachLineInSight([&](const QTextBlock&, unsigned line, const QRectF& area) {
        if (line == m_step) {
            painter.fillRect(QRectF(0, area.top(), m_margin->width(), area.height()), theme().selected);
        }
        painter.setPen(line == m_step ? theme().text : theme().muted);
        painter.drawText(QRectF(0, area.top(), m_margin->width() - 8, area.height()), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(line));
    });
    return true;
}

void CodeEditor::paintNotes(QPainter& painter, QStringList notes, const QRectF& room) const {
    const auto widthOf = [&](const QString& text) { return painter.fontMetrics().horizontalAdvance(text) + 10.0; };
    while (notes.size() > 1 && widthOf(notes.join(" · ")) > room.width()) {
        notes.removeLast();
    }
    QString text = notes.join(" · ");
    text = widthOf(text) > room.width() ? text.section(' ', 0, 0) : text;
    if (!text.isEmpty() && widthOf(text) <= room.width()) {
        const QRectF pill(room.right() - widthOf(text), room.top() + 0.5, widthOf(text), room.height() - 1);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().grid);
        painter.drawRoundedRect(pill, 4, 4);
        painter.setPen(theme().text);
        painter.drawText(pill, Qt::AlignCenter, text);
    }
}

void CodeEditor::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        painter.setRenderHint(QPainter::Antialiasing);
        QFont small = parentWidget()->font();
        small.setPointSizeF(font().pointSizeF() * 0.9);
        painter.setFont(small);
        QColor wrong = theme().bad;
        wrong.setAlphaF(0.2F);
        const std::vector<unsigned> problems = problemLines();
        forEachLineInSight([&](const QTextBlock& block, unsigned line, const QRectF& area) {
            if (const bool isWrong = std::ranges::count(problems, line) != 0; isWrong || line == m_step) {
                painter.fillRect(area, isWrong ? wrong : theme().selected);
            }
            if (const auto notes = m_notes.find(line); notes != m_notes.end()) {
                paintNotes(painter, notes->second,
                           area.adjusted(contentOffset().x() + block.layout()->maximumWidth() + 2, 0, -4, 0));
            }
        });
    }
    QPlainTextEdit::paintEvent(event);
}

/// The window has shortcuts for these keys.
bool CodeEditor::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* const press = static_cast<QKeyEvent*>(event);
        const int key = press->key();
        if (key == Qt::Key_PageUp || key == Qt::Key_PageDown || key == Qt::Key_Escape ||
            press->matches(QKeySequence::DeleteStartOfWord)) {
            event->accept();
            return true;
        }
    }
    return QPlainTextEdit::event(event);
}

void CodeEditor::shiftLines(bool right) {
    QTextCursor cursor = textCursor();
    const int last = std::max(cursor.selectionEnd() - 1, cursor.selectionStart());
    const int lastLine = document()->findBlock(last).blockNumber();
    cursor.beginEditBlock();
    for (QTextBlock block = document()->findBlock(cursor.selectionStart());
         block.isValid() && block.blockNumber() <= lastLine; block = block.next()) {
        const QString indent = indentOf(block.text());
        QTextCursor start(block);
        const qsizetype removed = right                     ? 0
                                  : indent.startsWith('\t') ? 1
                                                            : std::min<qsizetype>(indent.size(), indentWidth);
        start.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, static_cast<int>(removed));
        start.insertText(QString(right && block.length() > 1 ? indentWidth : 0, ' '));
    }
    cursor.endEditBlock();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const int key = event->key();
    if (key == Qt::Key_Escape) {
        QWidget::focusNextPrevChild(true); // NOLINT(bugprone-parent-virtual-call): the editor's own keeps the focus.
    } else if (key == Qt::Key_Backtab || (key == Qt::Key_Tab && cursor.hasSelection())) {
        shiftLines(key == Qt::Key_Tab);
    } else if (key == Qt::Key_Tab) {
        insertPlainText(QString(indentWidth - before.size() % indentWidth, ' '));
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        insertPlainText("\n" + indentOf(before) + QString(before.trimmed().endsWith('{') ? indentWidth : 0, ' '));
        ensureCursorVisible();
    } else {
        if (event->text() == "}" && !before.isEmpty() && cursor.block().text().trimmed().isEmpty()) {
            shiftLines(false);
        }
        QPlainTextEdit::keyPressEvent(event);
    }
}

} // namespace warptally
