#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

namespace warptally {

class BarList;
class ExerciseBox;
class PredictionBox;
class Prose;

/// A lesson's text, its question and the speeds that go with it; or its exercise.
class LessonPanel : public QFrame {
    Q_OBJECT

public:
    LessonPanel(Document& document, LessonModel& model, Comparison& comparison);

    /// Scrolls by most of its height. False where it is at that end already, or out of sight.
    bool turnPage(bool forward);
    void revealAnswer();

signals:
    void raceWanted(const warptally::BenchCase& benchCase);
    void nextWanted();

private:
    bool leadsToExercise() const;
    void showText(const LessonText& lessonText);
    void refresh();
    void showSpeeds();

    Document& m_document;
    LessonModel& m_model;
    Comparison& m_comparison;
    QScrollArea* m_scroller = nullptr;
    QLabel* m_title = makeParagraph("heading", "Lesson title");
    Prose* m_body;
    PredictionBox* m_prediction;
    QWidget* m_speedPart = nullptr;
    BarList* m_speeds;
    QLabel* m_provenance = makeParagraph("muted", "Whose speeds");
    ExerciseBox* m_exercise;
    QPushButton* m_race = makeButton("Try it in Compare", "compact");
    QPushButton* m_back = makeButton("Back to the lesson", "compact");
    QPushButton* m_next = makeButton("Go on", "compact");
    bool m_showsText = false;
    bool m_awaitedAnswer = false;
};

} // namespace warptally
