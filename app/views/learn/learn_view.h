#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QStackedWidget>

namespace warptally {

class BusPanel;
class Clicker;
class KernelPanel;
class LessonPanel;
class OccupancyPanel;
class PicturePanel;
class Player;
class SourceTabs;

/// A toolbar over three panes: a lesson's text, a kernel's source, and a picture of its step or another exhibit.
class LearnView : public QWidget {
    Q_OBJECT

public:
    LearnView(Document& document, Comparison& comparison);

    LessonModel& model() { return m_model; }
    /// Puts the user's own kernel in the place of the lesson, and returns its editor.
    KernelPanel& writeKernel();
    /// It may be null.
    KernelPanel* editorInSight() const;
    const QList<QAction*>& playerCommands() const;
    /// Stays within the list.
    void stepThroughLessons(int by);
    /// As LessonModel::open. Failures show in the window's banner.
    void open(const QString& path);

    bool isPresenting() const { return m_clicker != nullptr; }
    void setPresenting(bool presenting);

signals:
    void raceWanted(const warptally::BenchCase& benchCase);
    void editorChanged();
    void presentingChanged(bool presenting);

protected:
    void hideEvent(QHideEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeToolbar();
    void click(bool forward);
    void prepareExhibit();
    void refresh();

    Document& m_document;
    LessonModel m_model;
    LessonPanel* m_lesson;
    SourceTabs* m_sources;
    Player* m_player;
    OccupancyPanel* m_occupancy;
    BusPanel* m_bus;
    PicturePanel* m_picture;
    QStackedWidget* m_exhibits = new QStackedWidget; ///< In the order of Exhibit.
    QWidget* m_panes = nullptr;
    QPushButton* m_write = makeButton("Your kernel", "compact");
    QPushButton* m_present = makeButton("Present", "compact");
    std::array<QPushButton*, 3> m_switches{}; ///< For the panes, while presenting.
    Clicker* m_clicker = nullptr;
};

} // namespace warptally
