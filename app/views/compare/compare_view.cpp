#include "app/views/compare/compare_view.h"

#include "app/charts/sweep_chart.h"
#include "app/views/compare/provenance.h"
#include "app/views/compare/race_setup.h"
#include "app/views/compare/race_table.h"
#include "app/widgets/snapshot.h"
#include "engine/core/errors.h"
#include "engine/measure/presets.h"
#include "engine/report/bench_report.h"

#include <QFile>
#include <QHeaderView>

namespace warptally {

CompareView::CompareView(Document& document, Comparison& comparison)
    : m_document(document), m_comparison(comparison), m_setup(new RaceSetup(document)), m_table(new RaceTable),
      m_chart(new SweepChart) {
    m_results->addWidget(makeRaceCard());
    m_results->addWidget(makeSweepCard());
    m_results->setHandleWidth(10);
    m_results->setSizes({590, 410});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(10);
    layout->addWidget(makeControls());
    layout->addWidget(m_results, 1);

    connect(m_race, &QPushButton::clicked, this,
            [this] { m_comparison.isRacing() ? m_comparison.cancel() : startRace(); });
    connect(m_sweep, &QPushButton::clicked, this, &CompareView::startSweep);
    connect(m_setup, &RaceSetup::changed, this, &CompareView::refresh);
    connect(m_phases, &Segments::currentChanged, this, &CompareView::refresh);
    connect(m_axis, &Segments::currentChanged, this, &CompareView::refresh);
    connect(m_heats, &Select::chosen, this, &CompareView::refresh);
    connect(&comparison, &Comparison::changed, this, &CompareView::refresh);
    connect(&comparison, &Comparison::failed, &document, &Document::reportFailure);
}

QWidget* CompareView::makeControls() {
    m_legend->setTextFormat(Qt::RichText);
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(m_setup);
    row->addWidget(m_phases);
    row->addWidget(m_legend);
    row->addStretch();
    row->addWidget(m_race);
    auto* card = new QFrame;
    QVBoxLayout* const layout = makeCard(card);
    layout->setContentsMargins(14, 8, 14, 8);
    layout->addLayout(row);
    return card;
}

QWidget* CompareView::makeRaceCard() {
    setName(m_heats, "Race shown");
    m_heats->setMinimumContentsLength(40);
    auto* card = new QFrame;
    QVBoxLayout* const layout = makeCard(card);
    layout->setContentsMargins(12, 6, 10, 6);
    layout->setSpacing(4);
    layout->addWidget(m_heats, 0, Qt::AlignLeft);
    layout->addWidget(m_table);
    return card;
}

QWidget* CompareView::makeSweepCard() {
    m_sweepCaption->setObjectName("Sweep caption");
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(makeLabel("GB/s over", "title"));
    row->addWidget(m_axis);
    row->addWidget(m_sweepCaption, 1);
    row->addWidget(m_sweep);
    auto* card = new QFrame;
    QVBoxLayout* const layout = makeCard(card);
    layout->setContentsMargins(16, 8, 14, 4);
    layout->setSpacing(2);
    layout->addLayout(row);
    layout->addWidget(m_chart, 1);
    return card;
}

void CompareView::guarded(const std::function<void()>& work) {
    const std::optional<Failure> failure = attempt(work);
    failure ? m_document.reportFailure({failure->message}) : m_document.dismissFailure();
}

bool CompareView::needsStandIn() const {
    const BenchRun* const run = m_comparison.run();
    return m_comparison.loadedFrom().isEmpty() && (run != nullptr ? run->machine.card.empty() : m_document.lacksCard());
}

std::string CompareView::axis() const {
    return sweepAxes().at(m_axis->current());
}

std::vector<Heat> CompareView::sweepHere() const {
    const Heat chosen = m_setup->heat();
    const bool hasCard = m_document.cards() && !m_document.lacksCard();
    if (hasCard && !(m_setup->usesOpenData() && (axis() == "size" || axis() == "data"))) {
        return sweepHeats(chosen, axis());
    }
    // A file has only one size and distribution; and the CPU's lines must be on the data of the recorded ones.
    std::vector<Heat> heats = sweepHeats(
        syntheticHeat(Distribution::Uniform, SampleType::U8, hasCard ? 1 << 30 : 16 << 20, 0, chosen.entrants), axis());
    std::erase_if(
        heats, [hasCard](const Heat& heat) { return !hasCard && std::get<Synthetic>(heat.source).samples > 64 << 20; });
    return heats;
}

void CompareView::start(bool withRace, bool withSweep) {
    guarded([&] {
        std::vector<Heat> heats = withSweep ? sweepHere() : std::vector<Heat>();
        if (withRace) {
            heats.insert(heats.begin(), m_setup->heat());
        }
        const Request request = m_document.request().value_or(Request{});
        m_comparison.start(std::move(heats), request.device.value_or(0), {.sharedKilobytes = request.sharedKilobytes});
    });
}

void CompareView::race(const Heat& heat) {
    m_setup->choose(heat);
    startRace();
}

void CompareView::load(const QString& path) {
    guarded([&] {
        m_comparison.load(path);
        for (int index = 0; m_chart->lines().empty() && index <= std::ssize(sweepAxes()); ++index) {
            m_axis->setCurrent(index % static_cast<int>(sweepAxes().size()));
        }
    });
}

/// Every row, and none of the controls.
std::unique_ptr<QWidget> CompareView::makePicture() const {
    auto picture = std::make_unique<QFrame>();
    QVBoxLayout* const layout = makeCard(picture.get());
    setRole(picture.get(), "page");
    if (!m_sections.empty()) {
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
    guarded([&] {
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

void CompareView::refresh() {
    if (!isVisible()) {
        return;
    }
    m_race->setText(m_comparison.isRacing() ? "Cancel" : "Race");
    m_sweep->setEnabled(!m_comparison.isRacing() &&
                        (!isParameter(axis()) || !m_document.lacksCard())); // The CPU has no such parameter.
    QString legend;
    for (int phase = 0; const char* const name : {"read", "upload", "count", "download"}) {
        legend += legendEntry(RaceTable::phaseColor(phase++), name);
    }
    m_legend->setText(m_phases->current() == 1 ? legend : "");
    showRace();
    showSweep();
}

void CompareView::showRace() {
    const BenchRun* const run = m_comparison.run();
    const bool loaded = !m_comparison.loadedFrom().isEmpty();
    std::vector<const HeatResult*> heats;
    QStringList titles;
    for (std::size_t i = 0; run != nullptr && i < run->heats.size(); ++i) {
        if (const HeatResult& heat = run->heats[i]; loaded || heat.sweep.empty()) {
            heats.push_back(&heat);
            titles += qt(heat.title() + (heat.sweep.empty() ? "" : " (sweep over " + heat.sweep + ")"));
        }
    }
    if (titles != std::exchange(m_heatTitles, titles)) {
        m_heats->clear();
        m_heats->addItems(titles);
    }
    m_heats->setVisible(titles.size() > 1);

    std::vector<RaceTable::Section>& sections = m_sections = {};
    if (!heats.empty()) {
        sections.push_back(sectionOf(*run, *heats.at(m_heats->currentIndex()), !loaded));
    }
    if (const BenchRun* const own = m_comparison.ownRun(); loaded && own != nullptr) {
        if (const auto race = std::ranges::find(own->heats, "", &HeatResult::sweep); race != own->heats.end()) {
            sections.push_back(sectionOf(*own, *race, true));
        }
    }
    if (needsStandIn() && !m_setup->entrants().empty()) {
        const auto& open = m_document.result();
        const auto [recording, likest] = likestRecordedHeat(Comparison::recorded(), Comparison::standIn(),
                                                            m_setup->heat(), open ? &open->source : nullptr);
        sections.push_back({provenanceOf(*recording, false) +
                                (m_setup->usesOpenData() ? ", on synthetic data, not yours: " : ": ") +
                                qt(likest.title()),
                            likest});
    }
    m_table->setSections(sections, m_phases->current() == 1,
                         m_comparison.isRacing() ? "Preparing the data…"
                                                 : "Press Race to time the chosen methods on this data.");
}

void CompareView::showSweep() {
    SweepOnShow sweep =
        sweepOnShow(m_comparison, axis(), needsStandIn() ? std::optional(m_setup->entrants()) : std::nullopt);
    m_sweepCaption->setText(sweep.caption);
    m_chart->setLines(std::move(sweep.lines), "Press Sweep to draw a line for each method.");
}

void CompareView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        QMetaObject::invokeMethod(this, &CompareView::refresh, Qt::QueuedConnection); // Its table holds theme colours.
    }
}

void CompareView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

} // namespace warptally
