#pragma once

#include "app/document/lesson_model.h"
#include "app/widgets/controls.h"

#include <QLineEdit>
#include <QSlider>
#include <QStackedWidget>

namespace warptally {

class MachinePicture;
class SourceView;

/// One kernel at one step: its picture, its counters so far, and its source.
class KernelPane : public QFrame {
    Q_OBJECT

public:
    explicit KernelPane(const QString& name);

    /// With no `run`, the trace is still being made. A new one is shown at its first count, or `early`, a step before.
    void setRun(const Experiment& experiment, const LessonModel::Run* run, bool asLetters, bool early);
    /// The user's own kernel joins the list of methods.
    void offer(const std::optional<Experiment>& own);
    /// Null where there is none.
    const Trace* trace() const { return m_trace.get(); }
    std::size_t position() const { return static_cast<std::size_t>(m_timeline->value()); }
    /// Stays within the trace.
    void goTo(std::ptrdiff_t position);

signals:
    void experimentChosen(const warptally::Experiment& experiment);
    void moved();

private:
    QWidget* makeStepPage();
    void chooseKernel();
    void chooseSettings();
    void showStep();

    Experiment m_experiment;
    std::optional<Experiment> m_own;
    std::shared_ptr<const Trace> m_trace;
    bool m_asLetters = false;
    Select* m_kernel = new Select;
    QLineEdit* m_settings = new QLineEdit;
    QStackedWidget* m_pages = new QStackedWidget;
    QLabel* m_message = makeParagraph("muted", "Why no trace");
    QSlider* m_timeline = new QSlider(Qt::Horizontal);
    QLabel* m_stepNumber = makeLabel({}, "muted");
    ElidedLabel* m_place = new ElidedLabel("title");
    QLabel* m_narration = makeParagraph("", "Narration");
    MachinePicture* m_picture;
    std::map<std::string_view, QLabel*> m_counters;
    ElidedLabel* m_file = new ElidedLabel("muted");
    SourceView* m_source;
};

} // namespace warptally
