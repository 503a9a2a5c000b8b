#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

/// The lessons by number and title, with a tick for an answered question and a star for a solved exercise.
class LessonSelect : public Select {
    Q_OBJECT

public:
    explicit LessonSelect(LessonModel& model);

private:
    void refresh();

    LessonModel& m_model;
};

} // namespace warptally
