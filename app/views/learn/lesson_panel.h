#pragma once

#include "app/document/comparison.h"
#include "app/document/study.h"
#include "app/widgets/controls.h"

#include <QScrollArea>

namespace warptally {

class BarList;

/// A lesson's text, its question, and the speeds that go with it.
class LessonPanel : public QFrame {
    Q_OBJECT

public:
    LessonPanel(Study& study, Comparison& comparison);

signals:
    void raceWanted(const warptally::Heat& heat);

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makePrediction();
    void refresh();
    void showSpeeds();
    void answer(int choice);

    Study& m_study;
    Comparison& m_comparison;
    QScrollArea* m_scroller = new QScrollArea;
    QLabel* m_title = makeLabel({}, "heading");
    QLabel* m_body;
    QWidget* m_prediction = nullptr;
    QLabel* m_question;
    Segments* m_choices = new Segments("Prediction", {});
    QLabel* m_verdict = makeLabel();
    QLabel* m_explanation;
    BarList* m_speeds;
    QLabel* m_provenance = makeLabel({}, "muted");
    bool m_showsReading = false;
};

} // namespace warptally
