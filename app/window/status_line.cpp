#include "app/window/status_line.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

namespace warptally {

StatusLine::StatusLine(Document& document, Comparison& comparison, Segments* views)
    : m_document(document), m_comparison(comparison), m_views(views) {
    setRole(this, "footer");
    m_text->setObjectName("Status");
    setName(m_progress, "Progress");
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(200);
    m_progress->setMaximum(1000);
    m_cancel->ensurePolished();
    setFixedHeight(m_cancel->sizeHint().height() + 11);
    setLayout(makeRow({{m_text, 1}, m_progress, m_cancel, m_again}, {.spacing = 12, .margins = {14, 0, 12, 0}}));
    connect(m_cancel, &QPushButton::clicked, this,
            [this] { isComparing() ? m_comparison.cancel() : m_document.cancel(); });
    connect(&comparison, &Comparison::changed, &m_remarkShown, &QTimer::stop);
    connect(&comparison, &Comparison::changed, this, &StatusLine::refresh);
    connect(views, &Segments::currentChanged, this, &StatusLine::refresh);
    connect(m_again, &QPushButton::clicked, &document, &Document::countAgain);
    connect(&document, &Document::changed, this, &StatusLine::refresh);
    m_remarkShown.setSingleShot(true);
    connect(&m_remarkShown, &QTimer::timeout, this, &StatusLine::refresh);
    connect(&document, &Document::opened, &m_remarkShown, &QTimer::stop);
    connect(&document, &Document::remarked, this, [this](const QString& text) {
        m_remark = text;
        m_remarkShown.start(5000);
        refresh();
    });
    refresh();
}

void StatusLine::showRace() {
    const bool racing = m_comparison.isRacing();
    const BenchRun* const run = m_comparison.run();
    m_progress->setVisible(racing);
    m_progress->setValue(static_cast<int>(1000 * m_comparison.progress()));
    m_cancel->setVisible(racing);
    m_again->hide();
    if (m_remarkShown.isActive() && !racing) {
        m_text->setText(m_remark);
        return;
    }
    if (racing || run == nullptr) {
        m_text->setText(racing ? "Racing…" : "Nothing has been raced on this machine yet.");
        return;
    }
    const QString& file = m_comparison.loadedFrom();
    const QString measured = m_comparison.progress() < 1 ? "stopped early" : "measured";
    m_text->setText(QStringList{
        "Median of " + qt(counted(run->settings.runs, "run")) + (run->machine.card.empty() ? "" : ", L2 flushed"),
        "counts checked against the CPU's", file.isEmpty() ? measured : "recorded, from " + file}
                        .join("   ·   "));
}

void StatusLine::refresh() {
    if (isComparing()) {
        showRace();
        return;
    }
    if (m_views->current() == 2) {
        for (QWidget* const part : std::initializer_list<QWidget*>{m_progress, m_cancel, m_again}) {
            part->hide();
        }
        m_text->setText("Steps and counters are emulated from the kernels' own source; speeds never are   ·   Ctrl+↑ ↓ "
                        "turn lessons. In a kernel, ← → step and P plays");
        return;
    }
    const auto& result = m_document.result();
    const bool counting = m_document.isBusy();
    const bool partial = result && result->stage != Stage::Complete;
    m_progress->setVisible(counting);
    m_progress->setValue(partial ? static_cast<int>(1000 * result->progress) : 0);
    m_cancel->setVisible(counting);
    m_again->setVisible(!counting && partial);
    if (m_remarkShown.isActive() && !counting) {
        m_text->setText(m_remark);
    } else if (counting) {
        const QString activity = partial && result->stage == Stage::FindingRange ? "Finding the range…" : "Counting…";
        m_text->setText(partial ? activity + " " + qt(percent(result->progress)) : "Working…");
    } else if (partial) {
        m_text->setText("Stopped. These counts cover only part of the " +
                        qt(counted(result->source.samples(), "sample")) + ".");
    } else if (result) {
        const Execution& execution = result->execution;
        m_text->setText(QStringList{qt(counted(result->source.samples(), "sample")) +
                                        (result->subset().roi ? " in the region" : "") +
                                        (execution.reliable ? ", all counted" : ", some lost"),
                                    qt(counted(result->histogram.bins().size(), "bin")),
                                    qt(describeExecution(execution)), execution.emulated() ? "emulated" : "measured"}
                            .first(execution.saved ? 3 : 4)
                            .join("   ·   "));
    } else {
        m_text->setText("Nothing is open.");
    }
}

} // namespace warptally
