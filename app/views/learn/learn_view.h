#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/document/kernel_draft.h"
#include "app/document/lesson_model.h"

#include <QPushButton>
#include <QStackedWidget>

namespace warptally {

class BusPanel;
class KernelPanel;
class LessonList;
class LessonPanel;
class OccupancyPanel;
class Player;

/// The list of lessons, the open one's text, and its exhibit. The user's own kernel can take the text's place.
class LearnView : public QWidget {
    Q_OBJECT

public:
    LearnView(Document& document, Comparison& comparison);

    LessonModel& model() { return m_model; }
    KernelDraft& draft() { return m_draft; }
    /// Puts the editor in the place of the lesson, and returns it.
    KernelPanel& writeKernel();
    bool isWriting() const { return isVisible() && m_model.showsOwnKernel(); }
    const QList<QAction*>& playerCommands() const;
    /// Stays within the list.
    void stepThroughLessons(int by);
    /// Failures show in the window's banner.
    void addLesson(const QString& path);

signals:
    void raceWanted(const warptally::BenchCase& benchCase);
    void writingChanged();

protected:
    void hideEvent(QHideEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showJudgedKernel();
    void fitList();
    void showExhibit();
    void hideSpoilers();

    Document& m_document;
    LessonModel m_model;
    KernelDraft m_draft;
    LessonList* m_list;
    QPushButton* m_write;
    KernelPanel* m_editor = nullptr; ///< Made when it is first wanted.
    LessonPanel* m_lesson;
    QStackedWidget* m_exhibits = new QStackedWidget; ///< In the order of Exhibit.
    Player* m_player;
    OccupancyPanel* m_occupancy;
    BusPanel* m_bus;
};

} // namespace warptally
