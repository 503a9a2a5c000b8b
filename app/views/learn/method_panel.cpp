#include "app/views/learn/method_panel.h"

#include "app/views/learn/cuda_highlighter.h"
#include "app/views/learn/source_view.h"
#include "engine/core/errors.h"
#include "engine/learn/lesson.h"
#include "engine/run/registry.h"

#include <QEvent>

namespace warptally {
namespace {

MethodInfo infoOf(const std::string& kernel) {
    MethodInfo info{kernel, kernel == tallestKernel    ? "Finds the tallest bin of a histogram."
                            : kernel == generateKernel ? "Makes synthetic data."
                                                       : ""};
    attempt([&] { info = methodNamed(kernel).info(); });
    return info;
}

} // namespace

MethodPanel::MethodPanel() : m_source(new SourceView) {
    setName(m_kernel, "Shown method");
    setName(m_settings, "Its parameters");
    for (const std::string& id : traceableKernels()) {
        m_kernel->addItem(qt(id));
    }
    m_kernel->setToolTip("The method whose kernel is shown");
    setLayout(makeColumn({makeRow({m_kernel, {m_settings, 1}}), m_about, {m_source, 1}, m_file}, {.spacing = 6}));
    connect(m_kernel, &Select::chosen, this, &MethodPanel::chooseKernel);
    connect(m_settings, &QLineEdit::editingFinished, this, &MethodPanel::chooseSettings);
    connect(m_settings, &QLineEdit::returnPressed, m_settings, &QWidget::clearFocus); // So that keys step again.
}

bool MethodPanel::event(QEvent* event) {
    if (event->type() == QEvent::Polish || event->type() == QEvent::FontChange) {
        setCodeFont(m_source, font().pointSizeF() * 0.9);
    }
    return QWidget::event(event);
}

/// The launch stays as small as it was, so that the new trace is as easy to follow.
void MethodPanel::chooseKernel() {
    Experiment method{m_kernel->currentText().toStdString()};
    for (const Parameter& parameter : infoOf(method.kernel).parameters) {
        if (parameter.name == "grid" || parameter.name == "block") {
            method.settings[parameter.name] = settingOr(m_method.settings, parameter.name, parameter.least);
        }
    }
    if (method.kernel != m_method.kernel) {
        emit chosen(method);
    }
}

void MethodPanel::chooseSettings() {
    Experiment method{m_method.kernel};
    const std::optional<Diagnostic> failure = attempt(
        [&] { method.settings = parseConfig(method.kernel + " " + m_settings->text().toStdString()).settings; });
    setRole(m_about, failure ? "warning" : "muted");
    m_about->setText(failure ? inWindowTerms(*failure) : qt(infoOf(method.kernel).summary));
    if (!failure) {
        emit chosen(method);
    }
}

void MethodPanel::setMethod(const Experiment& method) {
    if (method == std::exchange(m_method, method)) {
        return;
    }
    const MethodInfo info = infoOf(method.kernel);
    QStringList help;
    for (const Parameter& parameter : info.parameters) {
        help += QString("%1=%2…%3: %4")
                    .arg(qt(parameter.name))
                    .arg(parameter.least)
                    .arg(parameter.most)
                    .arg(qt(parameter.description));
    }
    m_kernel->showText(qt(method.kernel));
    setRole(m_about, "muted");
    m_about->setText(qt(info.summary));
    m_settings->setText(qt(MethodConfig{"", method.settings}.label()).trimmed());
    m_settings->setCursorPosition(0);
    m_settings->setToolTip(plainToolTip(help.join('\n')));
    m_settings->setEnabled(!help.isEmpty());
    m_settings->setPlaceholderText(help.isEmpty() ? "No parameters" : "Parameters, such as grid=2");
}

void MethodPanel::showSite(const Site& site) {
    m_source->showSite(site);
    m_file->setText(QString("%1:%2. This is production code, for every type and size: read it last")
                        .arg(qt(sourceOf(site)))
                        .arg(site.line));
}

} // namespace warptally
