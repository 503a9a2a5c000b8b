#pragma once

#include "app/document/lesson_model.h"

#include <QListWidget>

namespace warptally {

/// The lessons by number and title, with a tick on each whose question has been answered.
class LessonList : public QListWidget {
    Q_OBJECT

public:
    explicit LessonList(LessonModel& model);

    /// With the titles, where they fit in `room`. Otherwise it has only the numbers.
    void fitInto(int room);
    bool hasTitles() const { return m_hasTitles; }

private:
    void refresh();

    LessonModel& m_model;
    bool m_hasTitles = true;
};

} // namespace warptally
