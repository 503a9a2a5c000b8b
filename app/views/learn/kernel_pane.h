#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QSlider>
#include <QStackedWidget>

namespace warptally {

class MachinePicture;

/// One kernel at one step: its picture, the step in words, and its counters so far.
class KernelPane : public QFrame {
    Q_OBJECT

public:
    explicit KernelPane(const QString& name);

    /// With no `run`, the trace is still being made. A new one is shown at `firstStep`.
    void setRun(const QString& title, const LessonModel::Run* run, const Telling& telling, std::size_t firstStep);
    /// Null where there is none.
    const Trace* trace() const { return m_trace.get(); }
    std::size_t position() const { return static_cast<std::size_t>(m_timeline->value()); }
    std::size_t firstStep() const { return m_firstStep; }
    /// Stays within the trace.
    void goTo(std::size_t position);

signals:
    void moved();

protected:
    void changeEvent(QEvent* event) override;

private:
    void placeCounters();
    void showStep();

    std::shared_ptr<const Trace> m_trace;
    Telling m_telling;
    std::size_t m_firstStep = 0;
    QLabel* m_title = makeLabel({}, "title");
    QStackedWidget* m_pages = new QStackedWidget;
    QLabel* m_message = makeParagraph("muted", "Why no trace");
    QSlider* m_timeline = new QSlider(Qt::Horizontal);
    QLabel* m_stepNumber = makeLabel({}, "muted");
    QLabel* m_narration = makeParagraph("", "Narration");
    MachinePicture* m_picture;
    QGridLayout* m_grid = new QGridLayout;
    std::map<std::string_view, std::pair<QLabel*, QLabel*>> m_counters; ///< Each one's figure and name.
};

} // namespace warptally
