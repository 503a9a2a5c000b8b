#include "app/views/learn/kernel_pane.h"

#include "app/views/learn/machine_picture.h"
#include "app/views/learn/source_view.h"
#include "engine/core/wording.h"
#include "engine/learn/narration.h"
#include "engine/run/registry.h"

namespace warptally {
namespace {

std::vector<Parameter> parametersOf(const std::string& kernel) {
    return kernel == tallestKernel || kernel == generateKernel ? std::vector<Parameter>()
                                                               : methodNamed(kernel).info().parameters;
}

} // namespace

KernelPane::KernelPane(const QString& name) : m_picture(new MachinePicture), m_source(new SourceView) {
    setName(this, name);
    setName(m_kernel, name + " method");
    setName(m_settings, name + " parameters");
    for (const std::string& id : traceableKernels()) {
        m_kernel->addItem(qt(id));
    }
    m_kernel->setMinimumContentsLength(10);
    m_kernel->setToolTip("The method whose kernel is shown");
    m_message->setAlignment(Qt::AlignCenter);
    m_pages->addWidget(m_message);
    m_pages->addWidget(makeStepPage());
    // In a narrow pane the parameters get a line of their own, because they are often all that tells two panes apart.
    m_settings->setMinimumWidth(fontMetrics().horizontalAdvance("block=32 grid=1 run=32") + 20);
    QFormLayout* const choice = makeForm();
    choice->setRowWrapPolicy(QFormLayout::WrapLongRows);
    choice->setHorizontalSpacing(0); // It would indent the wrapped line.
    choice->addRow(makeFrame(makeRow({m_kernel, Gap{6}})), m_settings);
    setRole(this, "card");
    setLayout(makeColumn({choice, {m_pages, 1}}, {.spacing = 6, .margins = {12, 10, 12, 10}}));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    connect(m_kernel, &Select::chosen, this, &KernelPane::chooseKernel);
    connect(m_settings, &QLineEdit::editingFinished, this, &KernelPane::chooseSettings);
    connect(m_settings, &QLineEdit::returnPressed, m_settings, &QWidget::clearFocus); // So that keys step again.
    connect(m_timeline, &QSlider::valueChanged, this, &KernelPane::showStep);
}

QWidget* KernelPane::makeStepPage() {
    setName(m_timeline, objectName() + " timeline");
    m_stepNumber->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_narration->setAlignment(Qt::AlignTop);
    m_narration->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    auto* counters = new QGridLayout;
    counters->setVerticalSpacing(1);
    counters->setHorizontalSpacing(6);
    for (const CounterInfo& counter : allCounters()) {
        const int place = static_cast<int>(m_counters.size());
        QLabel* const value = m_counters[counter.id] = makeLabel({}, "title");
        QLabel* const name = makeLabel(qt(counter.name), "muted");
        setName(value, qt(counter.name));
        value->setAlignment(Qt::AlignRight);
        value->setMinimumWidth(fontMetrics().horizontalAdvance("00,000 "));
        name->setToolTip(plainToolTip(qt(counter.meaning)));
        value->setToolTip(name->toolTip());
        counters->addWidget(value, place / 2, place % 2 * 2);
        counters->addWidget(name, place / 2, place % 2 * 2 + 1);
        counters->setColumnStretch(place % 2 * 2 + 1, 1);
    }
    QLayout* const when = makeRow({{m_timeline, 1}, m_stepNumber});
    QLayout* const where = makeRow({{m_place, 1}, m_file});
    return makeFrame(
        makeColumn({when, where, {m_picture, 2}, m_narration, {m_source, 3}, counters, Stretch{}}, {.spacing = 4}));
}

/// The launch stays as small as it was, so that the new trace is as easy to follow.
void KernelPane::chooseKernel() {
    if (m_own && m_kernel->currentIndex() == 0) {
        emit experimentChosen(*m_own);
        return;
    }
    Experiment chosen{m_kernel->currentText().toStdString()};
    for (const Parameter& parameter : parametersOf(chosen.kernel)) {
        if (parameter.name == "grid" || parameter.name == "block") {
            chosen.settings[parameter.name] = settingOr(m_experiment.settings, parameter.name, parameter.least);
        }
    }
    if (chosen.kernel != m_experiment.kernel || m_experiment.own) {
        emit experimentChosen(chosen);
    }
}

void KernelPane::chooseSettings() {
    Experiment chosen{m_experiment.kernel};
    const std::string text = chosen.kernel + " " + m_settings->text().toStdString();
    if (const std::optional<Diagnostic> failure = attempt([&] { chosen.settings = parseConfig(text).settings; })) {
        m_message->setText(inWindowTerms(*failure));
        m_pages->setCurrentWidget(m_message);
        return;
    }
    m_pages->setCurrentIndex(m_trace ? 1 : 0);
    emit experimentChosen(chosen);
}

void KernelPane::offer(const std::optional<Experiment>& own) {
    if (std::exchange(m_own, own)) {
        m_kernel->removeItem(0);
    }
    if (own) {
        m_kernel->insertItem(0, qt(own->kernel));
    }
}

void KernelPane::setRun(const Experiment& experiment, const LessonModel::Run* run, bool asLetters, bool early) {
    m_experiment = experiment;
    m_asLetters = asLetters;
    m_kernel->showText(qt(experiment.kernel));
    m_settings->setText(qt(MethodConfig{"", experiment.settings}.label()).trimmed());
    m_settings->setCursorPosition(0);
    // The editor shows its source.
    for (QWidget* const part : std::initializer_list<QWidget*>{m_source, m_settings}) {
        part->setVisible(!experiment.own);
    }
    QStringList help;
    attempt([&] {
        for (const Parameter& parameter : parametersOf(experiment.kernel)) {
            help += QString("%1=%2…%3: %4")
                        .arg(qt(parameter.name))
                        .arg(parameter.least)
                        .arg(parameter.most)
                        .arg(qt(parameter.description));
        }
    });
    m_settings->setToolTip(plainToolTip(help.join('\n')));
    m_settings->setEnabled(!help.isEmpty());
    m_settings->setPlaceholderText(help.isEmpty() ? "No parameters" : "Parameters, such as grid=2");
    m_message->setText(run == nullptr ? "Running the kernel in the emulator…"
                                      : inWindowTerms(run->problem.value_or(Diagnostic(""))));
    const std::shared_ptr<const Trace> trace = run == nullptr ? nullptr : run->trace;
    m_pages->setCurrentIndex(trace ? 1 : 0);
    if (trace != std::exchange(m_trace, trace) && trace) {
        const QSignalBlocker quiet(m_timeline);
        m_timeline->setMaximum(static_cast<int>(trace->size()) - 1);
        m_timeline->setValue(static_cast<int>(trace->firstCount()) - (early ? 1 : 0));
        showStep();
    }
}

void KernelPane::goTo(std::ptrdiff_t position) {
    m_timeline->setValue(static_cast<int>(std::clamp<std::ptrdiff_t>(position, 0, m_timeline->maximum())));
}

void KernelPane::showStep() {
    if (!m_trace) {
        return;
    }
    const auto& [step, soFar, launch] = m_trace->at(position());
    const bool severalKernels = m_trace->at(m_trace->size() - 1).launch != 0;
    const QString ofAll =
        " of " + qt(grouped(m_trace->size())) + (m_trace->outcome().steps > m_trace->size() ? "+" : "");
    m_stepNumber->setText("Step " + qt(grouped(position() + 1)) + ofAll);
    m_stepNumber->setFixedWidth(fontMetrics().horizontalAdvance("Step " + ofAll.mid(3) + ofAll));
    m_place->setText((severalKernels ? QString("Kernel %1, block").arg(launch + 1) : "Block") +
                     QString(" %1, warp %2").arg(step.block).arg(step.warp));
    m_narration->setText(qt(narrate(*m_trace, position())));
    m_picture->showStep({m_trace, position(), m_asLetters});
    m_trace->own() != nullptr ? void() : m_source->showSite(step.site);
    m_file->setText(qt(sourceOf(step.site)).section('/', -1) + QString(":%1").arg(step.site.line));
    const Counters cost = m_trace->costOf(position());
    for (const CounterInfo& counter : allCounters()) {
        const char* const alert = counter.id == "bank_conflicts" ? "conflict" : "alert";
        const bool wasteful =
            counter.id == "collisions" || counter.id == "bank_conflicts" || counter.id == "lost_updates";
        m_counters.at(counter.id)->setText(qt(readable(soFar.*counter.field)));
        setRole(m_counters.at(counter.id), wasteful && cost.*counter.field != 0 ? alert : "title");
    }
    emit moved();
}

} // namespace warptally
