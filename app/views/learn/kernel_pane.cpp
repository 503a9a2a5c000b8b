#include "app/views/learn/kernel_pane.h"

#include "app/views/learn/machine_picture.h"
#include "engine/core/wording.h"

namespace warptally {

KernelPane::KernelPane(const QString& name) : m_picture(new MachinePicture) {
    setName(this, name);
    setName(m_timeline, name + " timeline");
    m_stepNumber->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_narration->setAlignment(Qt::AlignTop);
    m_message->setAlignment(Qt::AlignCenter);
    m_grid->setVerticalSpacing(1);
    m_grid->setHorizontalSpacing(5);
    for (const CounterInfo& counter : allCounters()) {
        const auto [figure, label] =
            m_counters[counter.id] = {makeLabel({}, "title"), makeLabel(qt(counter.name), "muted")};
        setName(figure, qt(counter.name));
        figure->setAlignment(Qt::AlignRight);
        label->setToolTip(plainToolTip(qt(counter.meaning) + " This is the count up to this step."));
        figure->setToolTip(label->toolTip());
    }
    m_pages->addWidget(m_message);
    m_pages->addWidget(makeFrame(makeColumn({{m_picture, 1}, m_narration, m_grid, Stretch{}}, {.spacing = 6})));
    placeCounters();
    setRole(this, "card");
    setLayout(makeColumn({makeRow({m_title, {m_timeline, 1}, m_stepNumber}, {.spacing = 10}), {m_pages, 1}},
                         {.spacing = 4, .margins = {12, 8, 12, 8}}));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(m_timeline, &QSlider::valueChanged, this, &KernelPane::showStep);
}

void KernelPane::placeCounters() {
    constexpr int columns = 3;
    for (int place = 0; const CounterInfo& counter : allCounters()) {
        const bool isTold = m_telling.tellsOf(counter.id);
        for (int column = place % columns * 2;
             QLabel* const label : {m_counters[counter.id].first, m_counters[counter.id].second}) {
            m_grid->removeWidget(label);
            m_grid->addWidget(label, isTold ? place / columns : 0, column++);
            label->setVisible(isTold);
        }
        m_grid->setColumnStretch(place % columns * 2 + 1, 1);
        place += isTold ? 1 : 0;
    }
}

void KernelPane::setRun(const QString& title, const LessonModel::Run* run, const Telling& telling,
                        std::size_t firstStep) {
    m_title->setText(title);
    if (std::exchange(m_telling, telling).counters != telling.counters) {
        placeCounters();
    }
    m_message->setText(run == nullptr ? "Running the kernel in the emulator…"
                                      : inWindowTerms(run->problem.value_or(Diagnostic(""))));
    const std::shared_ptr<const Trace> trace = run == nullptr ? nullptr : run->trace;
    m_pages->setCurrentIndex(trace ? 1 : 0);
    m_timeline->setEnabled(bool(trace));
    m_stepNumber->clear();
    if (trace != std::exchange(m_trace, trace)) {
        const QSignalBlocker quiet(m_timeline);
        m_timeline->setMaximum(trace ? static_cast<int>(trace->size()) - 1 : 0);
        m_timeline->setValue(static_cast<int>(m_firstStep = firstStep));
    }
    showStep();
}

void KernelPane::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange) {
        QMetaObject::invokeMethod(this, &KernelPane::showStep,
                                  Qt::QueuedConnection); // Once its parts have the font too.
    }
    QFrame::changeEvent(event);
}

void KernelPane::goTo(std::size_t position) {
    m_timeline->setValue(static_cast<int>(std::min<std::size_t>(position, m_timeline->maximum())));
}

void KernelPane::showStep() {
    if (!m_trace) {
        return;
    }
    const QString ofAll =
        " of " + qt(grouped(m_trace->size())) + (m_trace->outcome().steps > m_trace->size() ? "+" : "");
    m_stepNumber->setText("Step " + qt(grouped(position() + 1)) + ofAll);
    m_stepNumber->setFixedWidth(fontMetrics().horizontalAdvance("Step " + ofAll.mid(3) + ofAll));
    m_narration->setFixedHeight((m_telling.tellsOf("bank_conflicts") ? 3 : 2) * fontMetrics().lineSpacing() + 2);
    m_narration->setText(qt(narrate(*m_trace, position(), m_telling)));
    m_picture->showStep({m_trace, position(), m_telling});
    const Counters cost = m_trace->costOf(position());
    for (const CounterInfo& counter : allCounters()) {
        const char* const alert = counter.id == "bank_conflicts" ? "conflict" : "alert";
        const bool wasteful =
            counter.id == "collisions" || counter.id == "bank_conflicts" || counter.id == "lost_updates";
        QLabel* const figure = m_counters.at(counter.id).first;
        figure->setText(qt(readable(m_trace->at(position()).soFar.*counter.field)));
        m_counters.at(counter.id).second->setText(qt(counter.name).chopped(figure->text() == "1" ? 1 : 0));
        figure->setMinimumWidth(
            fontMetrics().horizontalAdvance(qt(readable(m_trace->outcome().total.*counter.field)) + "0"));
        setRole(figure, wasteful && cost.*counter.field != 0 ? alert : "title");
    }
    emit moved();
}

} // namespace warptally
