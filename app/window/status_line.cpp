#include "app/window/status_line.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <numeric>

namespace warptally {
namespace {

struct Status {
    QString text;
    std::optional<double> progress = {}; ///< While there is work to cancel.
    bool stopped = false;                ///< A count that can be made again.
};

constexpr const char* learnHint =
    "Steps and counters are emulated from the kernels' own source; speeds never are   ·   "
    "Ctrl+↑ ↓ turn lessons. In a kernel, ← → step and P plays";

Status raceStatus(const Comparison& comparison) {
    const BenchRun* const run = comparison.run();
    if (comparison.isRacing()) {
        return {"Racing…", comparison.progress()};
    }
    if (run == nullptr) {
        return {"Nothing has been raced on this machine yet."};
    }
    const QString& file = comparison.loadedFrom();
    const QString measured = comparison.progress() < 1 ? "stopped early" : "measured";
    const QStringList parts{"Median of " + qt(counted(run->settings.runs, "run")) +
                                (run->machine.card.empty() ? "" : ", L2 flushed"),
                            "counts checked against the CPU's", file.isEmpty() ? measured : "recorded, from " + file};
    return {parts.join("   ·   ")};
}

Status countStatus(const Document& document) {
    const auto& result = document.result();
    const bool partial = result && result->stage != Stage::Complete;
    if (document.isBusy()) {
        const QString activity = partial && result->stage == Stage::FindingRange ? "Finding the range…" : "Counting…";
        return partial ? Status{activity + " " + qt(percent(result->progress)), result->progress}
                       : Status{"Working…", 0};
    }
    if (!result) {
        return {"Nothing is open."};
    }
    const QString samples = qt(counted(result->source.samples(), "sample"));
    if (partial) {
        return {.text = "Stopped. These counts cover only part of the " + samples + ".", .stopped = true};
    }
    const Execution& execution = result->execution;
    const std::uint64_t leftOut = std::reduce(result->ignored.begin(), result->ignored.end());
    const QString fate = leftOut != 0 ? ", " + qt(grouped(leftOut)) + " of them left out" : ", all counted";
    const QStringList parts{samples + (result->subset().roi ? " in the region" : "") +
                                (execution.reliable ? fate : ", some lost"),
                            qt(counted(result->histogram.bins().size(), "bin")), qt(describeExecution(execution)),
                            execution.emulated() ? "emulated" : "measured"};
    return {parts.first(execution.saved ? 3 : 4).join("   ·   ")};
}

} // namespace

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

void StatusLine::refresh() {
    const bool learning = m_views->current() == 2;
    const Status status = learning        ? Status{learnHint}
                          : isComparing() ? raceStatus(m_comparison)
                                          : countStatus(m_document);
    const bool working = status.progress.has_value();
    m_text->setText(m_remarkShown.isActive() && !working && !learning ? m_remark : status.text);
    m_progress->setVisible(working);
    m_progress->setValue(static_cast<int>(1000 * status.progress.value_or(0)));
    m_cancel->setVisible(working);
    m_again->setVisible(status.stopped);
}

} // namespace warptally
