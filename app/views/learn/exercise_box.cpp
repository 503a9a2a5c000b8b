#include "app/views/learn/exercise_box.h"

#include "app/views/learn/prose.h"

namespace warptally {

ExerciseBox::ExerciseBox() : m_task(new Prose("Task")), m_goal(new Prose("Goal")), m_shownHints(new Prose("Hints")) {
    setName(m_more, "Next hint");
    setName(m_solved, "Solved");
    QFrame* const goal = makeFrame(makeColumn({m_goal, m_solved}, {.spacing = 4, .margins = {10, 8, 10, 8}}), "inset");
    setLayout(makeColumn({m_task, goal, m_shownHints, {m_more, 0, Qt::AlignLeft}}, {.spacing = 10}));
    connect(m_more, &QPushButton::clicked, this, [this] { showHints(m_count + 1); });
}

void ExerciseBox::showExercise(const Lesson& lesson, const LessonText& lessonText) {
    const std::string limits = limitsOf(lesson.exercise.value().assignment);
    m_task->showMarkdown(qt(lessonText.task), lesson.path);
    m_goal->showMarkdown(
        qt("**Goal.** Right on every input that Check tries" + (limits.empty() ? "." : ", with " + limits + ".")));
    m_hints.clear();
    for (const std::string& hint : lessonText.hints) {
        m_hints += QString("**Hint %1.** ").arg(m_hints.size() + 1) + qt(hint);
    }
    showHints(0);
}

void ExerciseBox::setSolved(bool isSolved) {
    m_solved->setVisible(isSolved);
}

void ExerciseBox::showHints(qsizetype count) {
    m_count = count;
    m_shownHints->showMarkdown(m_hints.first(count).join("\n\n"));
    m_shownHints->setVisible(count != 0);
    m_more->setText(QString("Show hint %1 of %2").arg(count + 1).arg(m_hints.size()));
    m_more->setVisible(count < m_hints.size());
}

} // namespace warptally
