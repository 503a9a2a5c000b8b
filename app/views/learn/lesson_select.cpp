#include "app/views/learn/lesson_select.h"

namespace warptally {

LessonSelect::LessonSelect(LessonModel& model) : m_model(model) {
    setName(this, "Lessons");
    setToolTip("The lessons. ✓ marks an answered question, and ★ a solved exercise.");
    setPlaceholderText("Lessons");
    setMaxVisibleItems(24);
    connect(this, &Select::activated, this, [this](int index) {
        m_model.openLesson(index);
        clearFocus(); // Or the keys that step would turn lessons.
    });
    connect(&model, &LessonModel::changed, this, &LessonSelect::refresh);
}

void LessonSelect::refresh() {
    if (m_model.lesson() == nullptr && !m_model.showsOwnKernel()) {
        return;
    }
    Course& course = m_model.course();
    while (count() > std::ssize(course.lessons())) {
        removeItem(0);
    }
    for (int row = 0; const Lesson& lesson : course.lessons()) {
        if (row == count()) {
            addItem({});
        }
        setItemText(row, QString("%1. ").arg(row + 1) + qt(lesson.title) + (course.isAnswered(lesson) ? "  ✓" : "") +
                             (course.isSolved(lesson) ? " ★" : ""));
        ++row;
    }
    setCurrentIndex(m_model.lesson() != nullptr ? static_cast<int>(m_model.lessonIndex()) : -1);
}

} // namespace warptally
