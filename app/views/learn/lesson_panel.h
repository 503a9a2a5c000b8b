#pragma once

#include "app/document/comparison.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

class BarList;
class PredictionBox;

/// A lesson's text, its question, and the speeds that go with it.
class LessonPanel : public QFrame {
    Q_OBJECT

public:
    LessonPanel(LessonModel& model, Comparison& comparison);

signals:
    void raceWanted(const warptally::BenchCase& benchCase);
    void nextWanted();

private:
    void refresh();
    void showSpeeds();

    LessonModel& m_model;
    Comparison& m_comparison;
    QScrollArea* m_scroller = nullptr;
    QLabel* m_title = makeParagraph("heading", "Lesson title");
    QLabel* m_body;
    PredictionBox* m_prediction;
    QWidget* m_speedPart = nullptr;
    QLabel* m_raceTitle = makeParagraph("muted");
    BarList* m_speeds;
    QLabel* m_provenance = makeParagraph("muted", "Whose speeds");
    QPushButton* m_race = makeButton("Try it in Compare", "compact");
    QPushButton* m_next = makeButton("Next lesson", "compact");
    bool m_showsText = false;
};

} // namespace warptally
