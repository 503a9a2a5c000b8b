#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/document/lesson_model.h"

#include <QStackedWidget>

namespace warptally {

class BusPanel;
class LessonList;
class LessonPanel;
class OccupancyPanel;
class Player;

/// The list of lessons, the open one's text, and its exhibit.
class LearnView : public QWidget {
    Q_OBJECT

public:
    LearnView(Document& document, Comparison& comparison);

    LessonModel& model() { return m_model; }
    const QList<QAction*>& playerCommands() const;
    /// Stays within the list.
    void stepThroughLessons(int by);
    /// Failures show in the window's banner.
    void addLesson(const QString& path);

signals:
    void raceWanted(const warptally::BenchCase& benchCase);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showExhibit();
    void hideSpoilers();

    Document& m_document;
    LessonModel m_model;
    LessonList* m_list;
    LessonPanel* m_lesson;
    QStackedWidget* m_exhibits = new QStackedWidget; ///< In the order of Exhibit.
    Player* m_player;
    OccupancyPanel* m_occupancy;
    BusPanel* m_bus;
};

} // namespace warptally
