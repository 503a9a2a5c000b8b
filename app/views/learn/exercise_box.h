#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

class Prose;

/// An exercise's task, the goal that the checker judges, and as many hints as have been asked for.
class ExerciseBox : public QWidget {
    Q_OBJECT

public:
    ExerciseBox();

    void showExercise(const Lesson& lesson, const LessonText& lessonText);
    void setSolved(bool isSolved);

private:
    void showHints(qsizetype count);

    Prose* m_task;
    Prose* m_goal;
    QLabel* m_solved = makeLabel("✓ Solved", "good");
    Prose* m_shownHints;
    QPushButton* m_more = makeButton("Hint", "compact");
    QStringList m_hints;
    qsizetype m_count = 0;
};

} // namespace warptally
