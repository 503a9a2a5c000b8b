#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

/// A label for a lesson's Markdown.
QLabel* makeProse(const QString& name);

/// The open lesson's question and its choices. Once one is chosen, also the verdict and the explanation.
class PredictionBox : public QFrame {
    Q_OBJECT

public:
    explicit PredictionBox(LessonModel& model);

    /// Each is a stop for Tab, since the arrow keys step through the kernel.
    const QList<QPushButton*>& choices() const { return m_choices; }
    void showQuestion(const LessonText& lessonText);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrangeChoices();
    void showAnswer();

    LessonModel& m_model;
    QLabel* m_question = makeProse("Question");
    QBoxLayout* m_row = new QHBoxLayout;
    QList<QPushButton*> m_choices;
    QLabel* m_verdict = makeParagraph("", "Right or wrong");
    QLabel* m_explanation = makeProse("Explanation");
};

} // namespace warptally
