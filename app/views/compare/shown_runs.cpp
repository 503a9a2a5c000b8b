#include "app/views/compare/shown_runs.h"

#include "app/views/compare/race_setup.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"

#include <cmath>

namespace warptally {
namespace {

/// The recorded case that is most like `benchCase`, with only the GPU rows of its methods: the very race, where any run
/// has it, and otherwise the stand-in's nearest.
Match nearestRecordedCase(const BenchCase& benchCase, const DatasetInfo* open) {
    BenchCase onGpu = benchCase;
    std::erase_if(onGpu.configs,
                  [](const MethodConfig& config) { return methodNamed(config.method).runsOn() == RunsOn::Cpu; });
    if (std::optional<Match> same = findMatch(Comparison::recorded(), onGpu)) {
        return *std::move(same);
    }
    const auto* const synthetic = std::get_if<Synthetic>(&benchCase.source);
    const bool isPicture = open != nullptr && open->height != 0;
    const Distribution ofFile = isPicture ? Distribution::Image : Distribution::Uniform;
    const std::string_view data = nameOf(synthetic != nullptr ? synthetic->distribution : ofFile);
    const auto bins = static_cast<double>(benchCase.bins.bins.value_or(256));
    CaseResult nearest = *std::ranges::min_element(Comparison::standIn().cases, {}, [&](const CaseResult& candidate) {
        const bool hasEveryMethod = candidate.sweep == "data" || candidate.sweep == "bins";
        return std::tuple(!hasEveryMethod, std::abs(std::log2(candidate.bins / bins)), candidate.data != data,
                          bytesOf(candidate.type));
    });
    std::erase_if(nearest.rows, [&](const Row& row) {
        return !row.onGpu || std::ranges::count(benchCase.configs, row.config.method, &MethodConfig::method) == 0;
    });
    return {&Comparison::standIn(), nearest};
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
        const auto& open = m_document.result();
        const auto [run, result] = nearestRecordedCase(m_setup.benchCase(), open ? &open->source : nullptr);
        const char* const whose = m_setup.usesOpenData() ? ", on synthetic data, not yours: " : ": ";
        all.push_back({qt(provenanceOf(*run, false) + whose + result.title()), result});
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
