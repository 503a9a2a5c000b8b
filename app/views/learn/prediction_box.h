#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

class Prose;

/// The open lesson's question and its choices. Once it is answered, also the right choice and the explanation.
class PredictionBox : public QFrame {
    Q_OBJECT

public:
    explicit PredictionBox(LessonModel& model);

    /// Each is a stop for Tab, since the arrow keys step through the kernel.
    const QList<QPushButton*>& choices() const { return m_choices; }
    void showQuestion(const LessonText& lessonText);
    void showAnswer();
    /// Shows the answer with no choice made.
    void reveal();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrangeChoices();

    LessonModel& m_model;
    Prose* m_question;
    QBoxLayout* m_row = new QHBoxLayout;
    QList<QPushButton*> m_choices;
    QPushButton* m_reveal = makeButton("Show the answer", "compact");
    QLabel* m_verdict = makeParagraph("", "Right or wrong");
    Prose* m_explanation;
};

} // namespace warptally
