#include "app/window/bars.h"

#include "engine/core/wording.h"
#include "engine/report/descriptions.h"

#include <QProgressBar>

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
    "Ctrl+↑ ↓ turn lessons. Outside the editor, ← → step and P plays";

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
    return {joinedByDots(parts)};
}

Status countStatus(const Document& document) {
    const auto& result = document.result();
    const bool partial = result && result->stage != Stage::Complete;
    if (document.isBusy()) {
        const QString activity = partial && result->stage == Stage::Reading        ? "Reading…"
                                 : partial && result->stage == Stage::FindingRange ? "Finding the range…"
                                                                                   : "Counting…";
        return partial ? Status{activity + " " + qt(percent(result->progress)), result->progress}
                       : Status{"Working…", 0};
    }
    if (!result) {
        return {"Nothing is open."};
    }
    const QString samples = qt(counted(result->source.samples(), "sample"));
    if (partial) {
        return {.text = "Stopped. These counts cover only part of the " +
                        (result->stage == Stage::Reading ? "file" : samples) + ".",
                .stopped = true};
    }
    const Execution& execution = result->execution;
    const std::uint64_t leftOut = std::reduce(result->ignored.begin(), result->ignored.end());
    const QString fate = leftOut != 0 ? ", " + qt(grouped(leftOut)) + " of them left out" : ", all counted";
    const QStringList parts{samples + (result->subset().roi ? " in the region" : "") +
                                (execution.reliable ? fate : ", some lost"),
                            qt(counted(result->histogram.bins().size(), "bin")), qt(describeExecution(execution)),
                            execution.emulated() ? "emulated" : "measured"};
    return {joinedByDots(parts.first(execution.saved ? 3 : 4))};
}

} // namespace

QWidget* makeHeaderBar(Document& document, Segments* views, QWidget* right, const std::function<void()>& askForFile) {
    auto* name = new ElidedLabel("title");
    auto* description = new ElidedLabel("muted");
    name->setObjectName("Name");
    QPushButton* const open = makeButton("Open…");
    QWidget* const left = makeFrame(makeRow({open, name, {description, 1}}, {.spacing = 14}));
    // The two sides are equally wide whatever they hold, which keeps the views in the middle.
    left->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    right->setSizePolicy(left->sizePolicy());
    QFrame* const bar =
        makeFrame(makeRow({{left, 1}, views, {right, 1}}, {.spacing = 14, .margins = {12, 4, 12, 9}}), "header");

    const auto refresh = [=, &document] {
        const auto& result = document.result();
        name->setText(result ? qt(shortName(result->source)) : "");
        description->setText(result && result->stage != Stage::Reading
                                 ? qt(describeData(result->whole ? result->whole->info : result->source))
                                 : "");
    };
    refresh();
    QObject::connect(&document, &Document::changed, bar, refresh);
    QObject::connect(open, &QPushButton::clicked, bar, askForFile);
    return bar;
}

QWidget* makeStatusLine(Document& document, Comparison& comparison, Segments* views) {
    auto* text = new ElidedLabel("muted");
    text->setObjectName("Status");
    auto* progress = new QProgressBar;
    setName(progress, "Progress");
    progress->setTextVisible(false);
    progress->setFixedWidth(200);
    progress->setMaximum(1000);
    QPushButton* const cancel = makeButton("Cancel", "small");
    QPushButton* const again = makeButton("Count again", "small");
    cancel->ensurePolished();
    const int height = cancel->sizeHint().height() + 11;
    QFrame* const line =
        makeFrame(makeRow({{text, 1}, progress, cancel, again}, {.spacing = 12, .margins = {14, 0, 12, 0}}), "footer");
    line->setFixedHeight(height);
    const auto remark = std::make_shared<QString>();
    auto* remarkShown = new QTimer(line);
    remarkShown->setSingleShot(true);

    auto* lookForDelay = new QTimer(line);
    lookForDelay->setSingleShot(true);

    const auto isComparing = [views] { return views->current() == 1; };
    const auto refresh = [=, &document, &comparison] {
        const bool learning = views->current() == 2;
        const Status status = learning        ? Status{learnHint}
                              : isComparing() ? raceStatus(comparison)
                                              : countStatus(document);
        const bool working = status.progress.has_value();
        const QString delay = working ? qt(document.engine().delay()) : "";
        text->setText(remarkShown->isActive() && !working && !learning ? *remark : joinedByDots({status.text, delay}));
        working ? lookForDelay->start(250) : lookForDelay->stop();
        progress->setVisible(working);
        progress->setValue(static_cast<int>(1000 * status.progress.value_or(0)));
        cancel->setVisible(working);
        again->setVisible(status.stopped);
    };
    refresh();
    QObject::connect(cancel, &QPushButton::clicked, line,
                     [&, isComparing] { isComparing() ? comparison.cancel() : document.cancel(); });
    QObject::connect(&comparison, &Comparison::changed, remarkShown, &QTimer::stop);
    QObject::connect(&comparison, &Comparison::changed, line, refresh);
    QObject::connect(views, &Segments::currentChanged, line, refresh);
    QObject::connect(again, &QPushButton::clicked, &document, &Document::countAgain);
    QObject::connect(&document, &Document::changed, line, refresh);
    QObject::connect(remarkShown, &QTimer::timeout, line, refresh);
    QObject::connect(lookForDelay, &QTimer::timeout, line, refresh);
    QObject::connect(&document, &Document::opened, remarkShown, &QTimer::stop);
    QObject::connect(&document, &Document::remarked, line, [=](const QString& said) {
        *remark = said;
        remarkShown->start(5000);
        refresh();
    });
    return line;
}

} // namespace warptally
