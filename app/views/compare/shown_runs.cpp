#include "app/views/compare/shown_runs.h"

#include "app/views/compare/race_setup.h"
#include "engine/measure/nearest_case.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"

namespace warptally {
namespace {

/// The very race, where any run has it, and otherwise the nearest.
std::optional<Match> recordedCaseFor(BenchCase benchCase, const Workload& workload) {
    std::erase_if(benchCase.configs,
                  [](const MethodConfig& config) { return methodNamed(config.method).runsOn() == RunsOn::Cpu; });
    const std::optional<Match> same =
        benchCase.configs.empty() ? std::nullopt : findMatch(Comparison::recorded(), benchCase);
    return same ? same : nearestCase(Comparison::recorded(), workload, benchCase.configs);
}

} // namespace

ShownRuns::ShownRuns(const Document& document, Comparison& comparison, const RaceSetup& setup)
    : m_document(document), m_comparison(comparison), m_setup(setup), m_isLoaded(!comparison.loadedFrom().isEmpty()) {
    const BenchRun* const run = comparison.run();
    if (!m_isLoaded && (run != nullptr ? run->machine.card.empty() : document.lacksCard())) {
        m_hasStandIn = comparison.askForRecorded();
    }
}

std::vector<const CaseResult*> ShownRuns::races() const {
    std::vector<const CaseResult*> cases;
    if (const BenchRun* const run = m_comparison.run()) {
        for (const CaseResult& result : run->cases) {
            if (m_isLoaded || result.sweep.empty()) {
                cases.push_back(&result);
            }
        }
    }
    return cases;
}

QStringList ShownRuns::raceTitles() const {
    QStringList titles;
    for (const CaseResult* const result : races()) {
        titles += qt(result->title() + (result->sweep.empty() ? "" : " (sweep over " + result->sweep + ")"));
    }
    return titles;
}

std::vector<RaceTable::Section> ShownRuns::sections(int race) const {
    std::vector<RaceTable::Section> all;
    if (const std::vector<const CaseResult*> cases = races(); !cases.empty()) {
        all.push_back(sectionOf(*m_comparison.run(), *cases.at(race), !m_isLoaded));
    }
    if (const BenchRun* const own = m_comparison.ownRun(); m_isLoaded && own != nullptr) {
        if (const auto result = std::ranges::find(own->cases, "", &CaseResult::sweep); result != own->cases.end()) {
            all.push_back(sectionOf(*own, *result, true));
        }
    }
    if (m_hasStandIn && !m_setup.configs().empty()) {
        const BenchCase benchCase = m_setup.benchCase();
        const auto* const synthetic = std::get_if<Synthetic>(&benchCase.source);
        const Workload workload = m_setup.usesOpenData() && m_document.result() ? workloadOf(*m_document.result())
                                  : synthetic != nullptr ? workloadOf(*synthetic, benchCase.binCount())
                                                         : Workload{};
        if (const std::optional<Match> match = recordedCaseFor(benchCase, workload)) {
            const std::string differences = differencesOf(workload, match->result);
            all.push_back({qt(provenanceOf(*match->run, false) +
                              (m_setup.usesOpenData() ? ", on synthetic data, not yours: " : ": ") +
                              match->result.title() + (differences.empty() ? "" : ". Yours: " + differences)),
                           match->result, true});
        }
    }
    std::erase_if(all, [](const RaceTable::Section& section) { return section.result.rows.empty(); });
    return all;
}

/// Without the rows that only say that the run had no card.
RaceTable::Section ShownRuns::sectionOf(const BenchRun& run, const CaseResult& result, bool measuredNow) const {
    const std::string whose = provenanceOf(run, measuredNow, std::ranges::any_of(result.rows, &Row::onGpu));
    RaceTable::Section section{qt(whose + ": " + result.title() + (result.note.empty() ? "" : ". " + result.note)),
                               result};
    std::erase_if(section.result.rows, [&](const Row& row) {
        return (row.onGpu && run.machine.card.empty()) || m_setup.leavesOut(row.config.method);
    });
    return section;
}

std::vector<SweepLine> ShownRuns::tickedLines(const BenchRun& run, const std::string& axis) const {
    std::vector<SweepLine> lines = sweepLines(run, axis);
    std::erase_if(
        lines, [this](const SweepLine& line) { return m_setup.leavesOut(line.name.substr(0, line.name.find(' '))); });
    return lines;
}

ShownRuns::Sweep ShownRuns::sweep(const std::string& axis) const {
    const BenchRun* const run = m_comparison.run();
    std::vector<SweepLine> own = run != nullptr ? tickedLines(*run, axis) : std::vector<SweepLine>();
    std::vector<SweepLine> recorded =
        m_hasStandIn ? tickedLines(Comparison::standIn(), axis) : std::vector<SweepLine>();
    std::erase_if(recorded, [](const SweepLine& line) { return !line.onGpu; });
    // `auto` is in both, and with no card it only repeats `cpu`.
    std::erase_if(
        own, [&](const SweepLine& line) { return std::ranges::count(recorded, line.name, &SweepLine::name) != 0; });

    Sweep shown;
    for (const SweepLine& line : own) {
        shown.lines.push_back({line});
    }
    for (const SweepLine& line : recorded) {
        shown.lines.push_back({line, !own.empty()});
    }
    if (!recorded.empty()) {
        QString whose = qt(provenanceOf(Comparison::standIn(), false));
        shown.caption = own.empty()
                            ? whose + (axis == "bins" ? ", on uniform u16 samples" : ", on synthetic bytes")
                            : "Synthetic data. Solid: this CPU. " + whose.replace("Recorded", "Dashed: recorded");
    } else if (!own.empty()) {
        const CaseResult& first = *std::ranges::find(run->cases, axis, &CaseResult::sweep);
        shown.caption =
            qt(provenanceOf(*run, !m_isLoaded)) + ": " + (axis == "data" ? qt(nameOf(first.type)) : qt(first.data));
    }
    return shown;
}

} // namespace warptally
