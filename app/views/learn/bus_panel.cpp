#include "app/views/learn/bus_panel.h"

#include "app/views/compare/phases.h"
#include "app/views/learn/bar_list.h"
#include "app/widgets/theme.h"
#include "engine/core/wording.h"
#include "engine/report/bench_report.h"

namespace warptally {
namespace {

const Row& rowOf(const CaseResult& result, const char* method) {
    return *std::ranges::find(result.rows, MethodConfig{method}, &Row::config);
}

std::vector<BarList::Bar> ratiosBySize(const std::vector<CaseResult>& sizes, double startSeconds) {
    std::vector<BarList::Bar> bars;
    for (const CaseResult& result : sizes) {
        const Row& gpu = rowOf(result, "lanes");
        const double ratio = (startSeconds + result.uploadSeconds + result.countSeconds(gpu) + gpu.downloadSeconds) /
                             result.countSeconds(rowOf(result, "cpu"));
        bars.push_back({qt(byteSize(result.bytes)),
                        {{ratio, ratio < 1 ? theme().accent : theme().muted}},
                        qt(readable(ratio, 2)) + "×"});
    }
    return bars;
}

} // namespace

BusPanel::BusPanel() : m_times(new BarList("Times", 2.2)), m_ratios(new BarList("Ratios", 1.3)) {
    setName(m_size, "Amount of data");
    m_size->setToolTip("Amount of data");
    m_ratiosTitle->setText("The GPU's time on new data, over that of all the cores. Below 1, in blue, the GPU wins.");
    QLabel* const legend =
        makePhaseLegend("Phases on the bus", {Phase::Start, Phase::Upload, Phase::Count, Phase::Download});
    fillBox(makeCard(this, "Counting bytes that start in host memory"),
            {makeRow({m_size, m_started, Stretch{}}), m_times, legend, m_verdict, Gap{12}, m_ratiosTitle, m_ratios,
             Stretch{}, m_provenance});
    connect(m_size, &Select::chosen, this, &BusPanel::refresh);
    connect(m_started, &Segments::currentChanged, this, &BusPanel::refresh);
    onThemeChange(this, [this] { refresh(); });
}

void BusPanel::showFor(const Lesson& lesson, bool waits) {
    BenchCase race = lesson.races.empty() ? BenchCase() : lesson.races.front();
    race.configs = {{"lanes"}, {"cpu"}, {"plain"}};
    const std::optional<Match> own =
        lesson.races.empty() ? std::nullopt : speedsOf(lesson, race, &Comparison::recorded);
    m_ownRun = own ? own->run : &Comparison::standIn();
    m_ownSpeeds = lesson.speeds;
    m_ownBytes = own ? own->result.bytes : 0;
    m_waits = waits;
    m_sizes.clear();
    for (const CaseResult& result : Comparison::standIn().cases) {
        if (result.sweep == "size") {
            m_sizes.push_back(own && own->result.bytes == result.bytes ? own->result : result);
            if (m_size->count() < std::ssize(m_sizes)) {
                m_size->addItem(qt(byteSize(result.bytes)));
                if (own && own->result.bytes == result.bytes) {
                    m_size->setCurrentIndex(m_size->count() - 1);
                }
            }
        }
    }
    refresh();
}

void BusPanel::refresh() {
    if (m_sizes.empty()) {
        return;
    }
    const CaseResult& result = m_sizes.at(m_size->currentIndex());
    const BenchRun& run = result.bytes == m_ownBytes ? *m_ownRun : Comparison::standIn();
    const double start = m_started->current() == 1 ? m_ownRun->machine.startSeconds : 0;
    constexpr std::array phases{Phase::Start, Phase::Upload, Phase::Count, Phase::Download};
    std::vector<BarList::Bar> bars;
    std::map<double, QString> ranking;
    const auto add = [&](const QString& name, std::array<double, 4> seconds, bool competes) {
        const double total = std::reduce(seconds.begin(), seconds.end());
        BarList::Bar& bar = bars.emplace_back(BarList::Bar{name, {}, qt(duration(total))});
        for (std::size_t phase = 0; phase < phases.size(); ++phase) {
            bar.parts.insert(bar.parts.end(), seconds.at(phase) > 0 ? 1 : 0,
                             {seconds.at(phase), phaseColor(phases.at(phase))});
        }
        if (competes) {
            ranking[total] = name;
        }
    };
    const Row& gpu = rowOf(result, "lanes");
    add("The plain loop", {0, 0, result.countSeconds(rowOf(result, "plain")), 0}, true);
    add("The CPU's " + qt(counted(run.machine.cores, "core")), {0, 0, result.countSeconds(rowOf(result, "cpu")), 0},
        true);
    add("The GPU", {start, result.uploadSeconds, result.countSeconds(gpu), gpu.downloadSeconds}, true);
    add("The GPU, a second time", {0, 0, result.countSeconds(gpu), gpu.downloadSeconds}, false);
    bars.resize(m_waits ? 2 : bars.size());
    m_ratiosTitle->setVisible(!m_waits);
    m_ratios->setVisible(!m_waits);
    m_times->setBars(std::move(bars));
    m_ratios->setBars(ratiosBySize(m_sizes, start));
    m_verdict->setText(m_waits ? "Make your prediction, and the GPU's times show here."
                               : "First to a result on new data: t" + ranking.begin()->second.mid(1) + ".");
    m_provenance->setText(qt(provenanceOf(run, false)) +
                          ", on uniform bytes. The second time, the data is on the card already.");
}

} // namespace warptally
