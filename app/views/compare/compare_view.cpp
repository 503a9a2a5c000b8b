#include "app/views/compare/compare_view.h"

#include "app/charts/sweep_chart.h"
#include "app/options/host_options.h"
#include "app/options/shell_command.h"
#include "app/views/compare/race_setup.h"
#include "app/views/compare/shown_runs.h"
#include "app/widgets/snapshot.h"
#include "app/widgets/theme.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"

#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QHeaderView>
#include <QSplitter>

namespace warptally {
namespace {

void explainChoices(Segments* segments, const QStringList& toolTips) {
    for (qsizetype index = 0; QPushButton* const button : segments->findChildren<QPushButton*>()) {
        button->setToolTip(toolTips.at(index++));
    }
}

constexpr std::size_t usualLines = 6;

/// The two that others are judged by come first, and then those that are fastest on average.
std::pair<bool, double> interestOf(const SweepChart::Line& line) {
    double sum = 0;
    for (const SweepPoint& point : line.data.points) {
        sum += line.data.verdict == Verdict::Exact ? point.gigabytesPerSecond : 0;
    }
    return {line.data.name == "cub" || line.data.name == "cpu", sum / static_cast<double>(line.data.points.size())};
}

/// Throws UsageError where only a card could time `benchCase`.
void requireCpuMethod(const BenchCase& benchCase) {
    const auto needsCard = [](const MethodConfig& config) {
        return methodNamed(config.method).runsOn() == RunsOn::Gpu;
    };
    if (std::ranges::all_of(benchCase.configs, needsCard)) {
        throw UsageError(!benchCase.sweep.empty() && isParameter(benchCase.sweep)
                             ? "This sweep needs an NVIDIA card. Sweep over bins, size or data to time the CPU."
                             : "The ticked methods need an NVIDIA card. Tick cpu to time this machine.");
    }
}

} // namespace

CompareView::CompareView(Document& document, Comparison& comparison)
    : m_document(document), m_comparison(comparison), m_setup(new RaceSetup(document)),
      m_recommendation(new Recommendation(document.engine())), m_table(new RaceTable), m_chart(new SweepChart) {
    auto* results = new QSplitter(Qt::Vertical);
    results->addWidget(makeRaceCard());
    results->addWidget(makeSweepCard());
    results->setHandleWidth(10);
    results->setChildrenCollapsible(false);
    results->setSizes({500, 500});
    setLayout(makeColumn({makeControls(), {results, 1}}, {.spacing = 10}));

    connect(m_race, &QPushButton::clicked, this,
            [this] { m_comparison.isRacing() ? m_comparison.cancel() : startRace(); });
    connect(m_sweep, &QPushButton::clicked, this, &CompareView::startSweep);
    connect(m_setup, &RaceSetup::changed, this, &CompareView::refresh);
    connect(m_phases, &Segments::currentChanged, this, &CompareView::refresh);
    connect(m_axis, &Segments::currentChanged, this, &CompareView::refresh);
    connect(m_cases, &Select::chosen, this, &CompareView::refresh);
    connect(&comparison, &Comparison::changed, this, &CompareView::refresh);
    connect(&comparison, &Comparison::failed, &document, &Document::reportFailure);
    // Its table holds theme colours.
    onThemeChange(this, [this] { QMetaObject::invokeMethod(this, &CompareView::refresh, Qt::QueuedConnection); });
}

QWidget* CompareView::makeControls() {
    explainChoices(m_phases, {"Only the counting", "Reading, uploading, counting and downloading (Ctrl+E)"});
    m_race->setToolTip("Time the ticked methods on this data (Ctrl+R)");
    return makeFrame(makeRow({m_setup, m_phases, Stretch{}, m_race}, {.spacing = 12, .margins = {14, 8, 14, 8}}),
                     "card");
}

QWidget* CompareView::makeRaceCard() {
    setName(m_cases, "Race shown");
    m_cases->setMinimumContentsLength(40);
    return makeFrame(makeColumn({makeRow({m_cases, Stretch{}, m_legend}), m_recommendation, m_table},
                                {.spacing = 4, .margins = {12, 6, 10, 6}}),
                     "card");
}

QWidget* CompareView::makeSweepCard() {
    explainChoices(m_axis, {"The number of bins", "The amount of data", "The distribution of the data",
                            "The words that a thread of TRISH takes between checks for overflow",
                            "The copies of the histogram in a block", "The blocks that are launched",
                            "The threads in a block"});
    m_sweepCaption->setObjectName("Sweep caption");
    m_allLines->setCheckable(true);
    m_allLines->setToolTip("Without it: the fastest methods, with CUB and the CPU.");
    connect(m_allLines, &QPushButton::toggled, this, &CompareView::refresh);
    QLayout* const heading =
        makeRow({makeLabel("GB/s over", "title"), m_axis, {m_sweepCaption, 1}, m_allLines, m_sweep}, {.spacing = 12});
    return makeFrame(makeColumn({heading, {m_chart, 1}}, {.spacing = 2, .margins = {16, 8, 14, 4}}), "card");
}

std::string CompareView::axis() const {
    return sweepAxes().at(m_axis->current());
}

void CompareView::start(bool withRace, bool withSweep) {
    m_document.guarded([&] {
        std::vector<BenchCase> cases = withSweep ? m_setup->sweep(axis()) : std::vector<BenchCase>();
        if (withRace) {
            cases.insert(cases.begin(), m_setup->benchCase());
        }
        if (m_document.lacksCard()) {
            std::ranges::for_each(cases, requireCpuMethod);
        }
        const Request request = m_document.request() != nullptr ? *m_document.request() : Request{};
        m_comparison.start(std::move(cases), request.device.value_or(0), {.sharedKilobytes = request.sharedKilobytes});
        if (withRace) {
            m_table->scrollToTop(); // Where its rows will come.
        }
    });
}

void CompareView::race(const BenchCase& benchCase) {
    m_setup->choose(benchCase);
    startRace();
}

void CompareView::load(const QString& path) {
    m_document.guarded([&] {
        m_comparison.load(path);
        m_setup->tickMethodsOf(*m_comparison.run());
        for (int index = 0; m_chart->lines().empty() && index <= std::ssize(sweepAxes()); ++index) {
            m_axis->setCurrent(index % static_cast<int>(sweepAxes().size()));
        }
    });
}

std::unique_ptr<QWidget> CompareView::makePicture() const {
    auto picture = std::make_unique<QFrame>();
    QVBoxLayout* const layout = makeCard(picture.get());
    setRole(picture.get(), "page");
    if (!m_sections.empty()) {
        if (m_phases->current() == 1) {
            layout->addWidget(new QLabel(m_legend->text()), 0, Qt::AlignRight);
        }
        auto* table = new RaceTable;
        layout->addWidget(table);
        table->setSections(m_sections, m_phases->current() == 1, {});
        table->setFixedHeight(table->verticalHeader()->length() + table->horizontalHeader()->sizeHint().height() + 8);
    }
    if (!m_chart->lines().empty()) {
        auto* chart = new SweepChart;
        layout->addWidget(makeLabel("GB/s over " + qt(axis()) + ". " + m_sweepCaption->text(), "title"));
        layout->addWidget(chart);
        chart->setLines(m_chart->lines(), {});
        chart->setFixedHeight(360);
    }
    picture->setFixedWidth(1200);
    picture->setAttribute(Qt::WA_DontShowOnScreen);
    picture->show();
    return picture;
}

void CompareView::save(const QString& path) {
    m_document.guarded([&] {
        const FileSource* const open = m_document.file();
        OutputFile file(QFile::encodeName(path).toStdString(), {open != nullptr ? open->path : ""});
        if (path.endsWith(".png", Qt::CaseInsensitive)) {
            writeSnapshot(*makePicture(), file);
        } else if (m_comparison.run() == nullptr) {
            throw UsageError("There is no run to save yet. Race first.");
        } else {
            file.write(benchReport(*m_comparison.run(), path.endsWith(".csv", Qt::CaseInsensitive)
                                                            ? ReportFormat::Csv
                                                            : ReportFormat::Json));
        }
        file.commit();
        emit m_document.remarked("Saved " + qt(printable(path.toStdString())));
    });
}

void CompareView::copyPicture() {
    QGuiApplication::clipboard()->setImage(makePicture()->grab().toImage());
    emit m_document.remarked("Copied the race as a picture.");
}

void CompareView::copyTable() {
    m_document.guarded([this] {
        const BenchRun* const run = m_comparison.run();
        QGuiApplication::clipboard()->setText(qt(benchReport(
            run != nullptr ? *run : throw UsageError("There is no run to copy yet. Race first."), ReportFormat::Csv)));
        emit m_document.remarked("Copied the run as CSV.");
    });
}

void CompareView::copyCommand() {
    m_document.guarded([this] {
        const BenchCase benchCase = m_setup->benchCase();
        const bool isFile = std::holds_alternative<FileSource>(benchCase.source);
        const std::string command =
            shellCommand(benchCase, m_setup->usesOpenData() ? m_document.result()->source : DatasetInfo{}) +
            hostWords(m_document.engine(), isFile ? benchCase.source : SampleSource{});
        QGuiApplication::clipboard()->setText(qt(command));
        emit m_document.remarked("Copied: " + qt(command).left(400));
    });
}

void CompareView::refresh() {
    if (!isVisible()) {
        return;
    }
    const ShownRuns shownRuns(m_document, m_comparison, *m_setup);
    showRace(shownRuns);
    showSweep(shownRuns);
}

void CompareView::showRace(const ShownRuns& shownRuns) {
    const bool racing = m_comparison.isRacing();
    m_race->setText(racing ? "Cancel" : "Race");
    if (const QStringList titles = shownRuns.raceTitles(); titles != std::exchange(m_caseTitles, titles)) {
        m_cases->clear();
        m_cases->addItems(titles);
    }
    m_cases->setVisible(m_cases->count() > 1);
    m_sections = shownRuns.sections(m_cases->currentIndex());
    m_recommendation->recommend(racing ? std::vector<RaceTable::Section>() : m_sections,
                                m_setup->configs().empty() ? std::nullopt : std::optional(m_setup->benchCase()));
    m_legend->setVisible(m_phases->current() == 1 && !m_sections.empty());
    const char* const idle = m_setup->configs().empty() ? "No method is ticked. Pick some from the list above."
                                                        : "Press Race to time the ticked methods on this data.";
    m_table->setSections(m_sections, m_phases->current() == 1, racing ? "Preparing the data…" : idle);
}

void CompareView::showSweep(const ShownRuns& shownRuns) {
    const bool needsCard = isParameter(axis()) && m_document.lacksCard();
    m_sweep->setEnabled(!m_comparison.isRacing() && !needsCard);
    m_sweep->setToolTip(needsCard ? "Only GPU methods have this parameter, and there is no GPU to time them on"
                                  : "Time the ticked methods along this axis (Ctrl+Shift+R)");
    ShownRuns::Sweep sweep = shownRuns.sweep(axis());
    m_sweepCaption->setText(sweep.caption);
    m_allLines->setVisible(sweep.lines.size() > usualLines);
    if (!m_allLines->isChecked() && sweep.lines.size() > usualLines) {
        std::ranges::stable_sort(sweep.lines, std::greater{}, interestOf);
        sweep.lines.resize(usualLines);
    }
    m_chart->setLines(std::move(sweep.lines), needsCard ? "None of the ticked methods has this parameter."
                                                        : "Press Sweep to draw a line for each ticked method.");
}

void CompareView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

} // namespace warptally
