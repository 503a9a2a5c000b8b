#include "app/views/compare/standings.h"

#include "app/views/compare/provenance.h"
#include "app/views/compare/race_setup.h"
#include "engine/measure/matching.h"
#include "engine/run/catalog.h"

#include <cmath>

namespace warptally {
namespace {

/// The recorded heat that is most like `heat`, with only the GPU rows of its entrants: the very race, where any run has
/// it, and otherwise the stand-in's nearest.
Match likestRecordedHeat(const Heat& heat, const DatasetInfo* open) {
    Heat onGpu = heat;
    std::erase_if(onGpu.entrants,
                  [](const Entrant& entrant) { return methodNamed(entrant.method).runsOn() == RunsOn::Cpu; });
    if (std::optional<Match> same = findMatch(Comparison::recorded(), onGpu)) {
        return *std::move(same);
    }
    const auto* const synthetic = std::get_if<Synthetic>(&heat.source);
    const bool isPicture = open != nullptr && open->height != 0;
    const Distribution ofFile = isPicture ? Distribution::Image : Distribution::Uniform;
    const std::string_view data = nameOf(synthetic != nullptr ? synthetic->distribution : ofFile);
    const auto bins = static_cast<double>(heat.bins.bins.value_or(256));
    HeatResult likest = *std::ranges::min_element(Comparison::standIn().heats, {}, [&](const HeatResult& candidate) {
        const bool wholeField = candidate.sweep == "data" || candidate.sweep == "bins";
        return std::tuple(!wholeField, std::abs(std::log2(candidate.bins / bins)), candidate.data != data,
                          bytesOf(candidate.type));
    });
    std::erase_if(likest.rows, [&](const Row& row) {
        return !row.onGpu || std::ranges::count(heat.entrants, row.entrant.method, &Entrant::method) == 0;
    });
    return {&Comparison::standIn(), likest};
}

} // namespace

Standings::Standings(const Document& document, Comparison& comparison, const RaceSetup& setup)
    : m_document(document), m_comparison(comparison), m_setup(setup), m_isLoaded(!comparison.loadedFrom().isEmpty()) {
    const BenchRun* const run = comparison.run();
    if (!m_isLoaded && (run != nullptr ? run->machine.card.empty() : document.lacksCard())) {
        m_hasStandIn = comparison.askForRecorded();
    }
}

std::vector<const HeatResult*> Standings::races() const {
    std::vector<const HeatResult*> heats;
    if (const BenchRun* const run = m_comparison.run()) {
        for (const HeatResult& heat : run->heats) {
            if (m_isLoaded || heat.sweep.empty()) {
                heats.push_back(&heat);
            }
        }
    }
    return heats;
}

QStringList Standings::raceTitles() const {
    QStringList titles;
    for (const HeatResult* const heat : races()) {
        titles += qt(heat->title() + (heat->sweep.empty() ? "" : " (sweep over " + heat->sweep + ")"));
    }
    return titles;
}

std::vector<RaceTable::Section> Standings::sections(int race) const {
    std::vector<RaceTable::Section> all;
    if (const std::vector<const HeatResult*> heats = races(); !heats.empty()) {
        all.push_back(sectionOf(*m_comparison.run(), *heats.at(race), !m_isLoaded));
    }
    if (const BenchRun* const own = m_comparison.ownRun(); m_isLoaded && own != nullptr) {
        if (const auto heat = std::ranges::find(own->heats, "", &HeatResult::sweep); heat != own->heats.end()) {
            all.push_back(sectionOf(*own, *heat, true));
        }
    }
    if (m_hasStandIn && !m_setup.entrants().empty()) {
        all.push_back(standInSection());
    }
    std::erase_if(all, [](const RaceTable::Section& section) { return section.heat.rows.empty(); });
    return all;
}

/// Without the rows that only say that the run had no card.
RaceTable::Section Standings::sectionOf(const BenchRun& run, const HeatResult& heat, bool measuredNow) const {
    BenchRun credited;
    credited.machine = run.machine;
    credited.settings = run.settings;
    if (std::ranges::count(heat.rows, true, &Row::onGpu) == 0) {
        credited.machine.card.clear();
    }
    RaceTable::Section section{provenanceOf(credited, measuredNow) + ": " +
                                   qt(heat.title() + (heat.note.empty() ? "" : ". " + heat.note)),
                               heat};
    std::erase_if(section.heat.rows, [&](const Row& row) {
        return (row.onGpu && run.machine.card.empty()) || m_setup.leavesOut(row.entrant.method);
    });
    return section;
}

RaceTable::Section Standings::standInSection() const {
    const auto& open = m_document.result();
    const auto [run, heat] = likestRecordedHeat(m_setup.heat(), open ? &open->source : nullptr);
    const char* const whose = m_setup.usesOpenData() ? ", on synthetic data, not yours: " : ": ";
    return {provenanceOf(*run, false) + whose + qt(heat.title()), heat};
}

std::vector<SweepLine> Standings::tickedLines(const BenchRun& run, const std::string& axis) const {
    std::vector<SweepLine> lines = sweepLines(run, axis);
    std::erase_if(
        lines, [this](const SweepLine& line) { return m_setup.leavesOut(line.name.substr(0, line.name.find(' '))); });
    return lines;
}

Standings::Sweep Standings::sweep(const std::string& axis) const {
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
        QString whose = provenanceOf(Comparison::standIn(), false);
        shown.caption = own.empty()
                            ? whose + (axis == "bins" ? ", on uniform u16 samples" : ", on synthetic bytes")
                            : "Synthetic data. Solid: this CPU. " + whose.replace("Recorded", "Dashed: recorded");
    } else if (!own.empty()) {
        const HeatResult& first = *std::ranges::find(run->heats, axis, &HeatResult::sweep);
        shown.caption =
            provenanceOf(*run, !m_isLoaded) + ": " + (axis == "data" ? qt(nameOf(first.type)) : qt(first.data));
    }
    return shown;
}

} // namespace warptally
