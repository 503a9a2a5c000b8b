#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/document/study.h"

#include <QListWidget>
#include <QStackedWidget>

namespace warptally {

class BusPanel;
class OccupancyPanel;
class Player;

/// The list of lessons, the open one's text, and its exhibit.
class LearnView : public QWidget {
    Q_OBJECT

public:
    LearnView(Document& document, Comparison& comparison);

    Study& study() { return m_study; }
    const QList<QAction*>& playerCommands() const;
    /// Stays within the list.
    void turnLessons(int by);
    /// Failures show in the window's banner.
    void addLesson(const QString& path);

signals:
    void raceWanted(const warptally::Heat& heat);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Document& m_document;
    Study m_study;
    QListWidget* m_list = new QListWidget;
    QStackedWidget* m_exhibits = new QStackedWidget;
    Player* m_player;
    OccupancyPanel* m_occupancy;
    BusPanel* m_bus;
};

} // namespace warptally
