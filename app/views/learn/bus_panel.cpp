#include "app/views/learn/bus_panel.h"

#include "app/document/comparison.h"
#include "app/views/compare/provenance.h"
#include "app/views/compare/race_table.h"
#include "app/views/learn/bar_list.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"

#include <QEvent>

namespace warptally {
namespace {

std::vector<const HeatResult*> recordedSizes() {
    std::vector<const HeatResult*> heats;
    for (const HeatResult& heat : Comparison::standIn().heats) {
        if (heat.sweep == "size") {
            heats.push_back(&heat);
        }
    }
    return heats;
}

const Row& rowOf(const HeatResult& heat, const char* method) {
    return *std::ranges::find(heat.rows, Entrant{method}, &Row::entrant);
}

std::vector<BarList::Bar> ratiosBySize(double startSeconds) {
    std::vector<BarList::Bar> bars;
    for (const HeatResult* const heat : recordedSizes()) {
        const Row& gpu = rowOf(*heat, "lanes");
        const double ratio = (startSeconds + heat->uploadSeconds + heat->countSeconds(gpu) + gpu.downloadSeconds) /
                             heat->countSeconds(rowOf(*heat, "cpu"));
        bars.push_back({qt(byteSize(heat->bytes)), {{ratio, theme().muted}}, qt(readable(ratio, 2)) + "×"});
    }
    return bars;
}

} // namespace

BusPanel::BusPanel() : m_times(new BarList("Times", 2.2)), m_ratios(new BarList("Ratios", 1.3)) {
    m_verdict->setObjectName("Winner");
    m_legend->setTextFormat(Qt::RichText);
    m_provenance->setWordWrap(true);
    QVBoxLayout* const layout = makeCard(this, "Counting bytes that start in host memory");
    layout->setSpacing(12);
    for (QWidget* const part : std::initializer_list<QWidget*>{m_size, m_started, m_times, m_legend, m_verdict}) {
        layout->addWidget(part);
    }
    layout->addStretch();
    layout->addWidget(
        makeLabel("The GPU's time on new data, over that of all the cores. Below 1, the GPU wins", "muted"));
    layout->addWidget(m_ratios);
    layout->addStretch();
    layout->addWidget(m_provenance);
    connect(m_size, &Segments::currentChanged, this, &BusPanel::refresh);
    connect(m_started, &Segments::currentChanged, this, &BusPanel::refresh);
}

void BusPanel::showEvent(QShowEvent* /*event*/) {
    if (m_size->current() < 0) {
        QStringList sizes;
        for (const HeatResult* const heat : recordedSizes()) {
            sizes += qt(byteSize(heat->bytes));
        }
        m_size->setChoices(sizes);
    }
    refresh();
}

void BusPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange && m_size->current() >= 0) {
        refresh();
    }
}

void BusPanel::refresh() {
    const BenchRun& run = Comparison::standIn();
    const HeatResult& heat = *recordedSizes().at(m_size->current());
    const double start = m_started->current() == 1 ? run.machine.startSeconds : 0;
    const std::array<std::pair<const char*, QColor>, 4> phases{{{"start", theme().bad},
                                                                {"upload", RaceTable::phaseColor(1)},
                                                                {"count (the kernel)", RaceTable::phaseColor(2)},
                                                                {"download", RaceTable::phaseColor(3)}}};
    std::vector<BarList::Bar> bars;
    std::map<double, QString> ranking;
    const auto add = [&](const QString& name, std::array<double, 4> seconds, bool competes) {
        const double total = std::reduce(seconds.begin(), seconds.end());
        BarList::Bar& bar = bars.emplace_back(BarList::Bar{name, {}, qt(duration(total))});
        for (std::size_t phase = 0; phase < phases.size(); ++phase) {
            bar.parts.insert(bar.parts.end(), seconds.at(phase) > 0 ? 1 : 0,
                             {seconds.at(phase), phases.at(phase).second});
        }
        if (competes) {
            ranking[total] = name;
        }
    };
    const Row& gpu = rowOf(heat, "lanes");
    add("The plain loop", {0, 0, heat.countSeconds(rowOf(heat, "plain")), 0}, true);
    add("The CPU's " + qt(counted(run.machine.cores, "core")), {0, 0, heat.countSeconds(rowOf(heat, "cpu")), 0}, true);
    add("The GPU", {start, heat.uploadSeconds, heat.countSeconds(gpu), gpu.downloadSeconds}, true);
    add("The GPU, a second time", {0, 0, heat.countSeconds(gpu), gpu.downloadSeconds}, false);
    m_times->setBars(std::move(bars));
    m_ratios->setBars(ratiosBySize(start));
    QString legend;
    for (const auto& [name, color] : phases) {
        legend += legendEntry(color, name);
    }
    m_legend->setText(legend);
    m_verdict->setText("First to a result on new data: t" + ranking.begin()->second.mid(1) + ".");
    m_provenance->setText(provenanceOf(run, false) +
                          ", on uniform bytes. The second time, the data is on the card already.");
}

} // namespace warptally
