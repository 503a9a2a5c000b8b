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
    /// They stand at the right of their lines, as many as there is room for.
    void setNotes(std::map<unsigned, QStringList> notes);
    const std::map<unsigned, QStringList>& notes() const { return m_notes; }
    /// Takes the largest font, up to `mostPoints`, in which `text` is whole in `room`.
    void fit(const QString& text, QSize room, double mostPoints);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void forEachLineInSight(const std::function<void(const QTextBlock&, unsigned line, const QRectF&)>& visit) const;
    void placeMargin();
    void paintNotes(QPainter& painter, QStringList notes, const QRectF& room) const;
    void shiftLines(bool right);

    QWidget* m_margin = new QWidget(this);
    std::vector<QTextCursor> m_problems;
    unsigned m_step = 0;
    std::map<unsigned, QStringList> m_notes;
};

} // namespace warptally
