#pragma once

#include <QPlainTextEdit>

#include <map>

namespace warptally {

/// CUDA text with line numbers and indenting. Lines count from 1.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEditor();

    /// As one step that can be undone.
    void replaceText(const QString& text);
    void goToLine(unsigned line);

    /// These marks move with their lines while the text is edited.
    void markProblems(const std::vector<unsigned>& lines);
    std::vector<unsigned> problemLines() const;
    /// Zero for none.
    void markStep(unsigned line);
    /// Each stands at the right of its line, where there is room.
    void setNotes(std::map<unsigned, QString> notes);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void forEachLineInSight(const std::function<void(const QTextBlock&, unsigned line, const QRectF&)>& visit) const;
    void placeMargin();
    void shiftLines(bool right);

    QWidget* m_margin = new QWidget(this);
    std::vector<QTextCursor> m_problems;
    unsigned m_step = 0;
    std::map<unsigned, QString> m_notes;
};

} // namespace warptally
