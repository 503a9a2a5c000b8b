#include "app/views/compare/provenance.h"

#include "app/widgets/controls.h"
#include "engine/core/wording.h"
#include "engine/run/catalog.h"

#include <cmath>

namespace warptally {

QString provenanceOf(const BenchRun& run, bool measuredNow) {
    const Machine& machine = run.machine;
    const unsigned cap = machine.card.empty() ? 0 : run.settings.sharedKilobytes;
    const std::string device = machine.card.empty()
                                   ? machine.processor + ", " + counted(machine.cores, "core")
                                   : machine.card + (cap == 0 ? "" : " capped at " + std::to_string(cap) + " KB");
    return qt(measuredNow ? "Measured now on " + device : "Recorded on " + device + ", " + machine.date);
}

RaceTable::Section sectionOf(const BenchRun& run, const HeatResult& heat, bool measuredNow) {
    BenchRun credited;
    credited.machine = run.machine;
    credited.settings = run.settings;
    if (std::ranges::count(heat.rows, true, &Row::onGpu) == 0) {
        credited.machine.card.clear();
    }
    RaceTable::Section section{provenanceOf(credited, measuredNow) + ": " +
                                   qt(heat.title() + (heat.note.empty() ? "" : ". " + heat.note)),
                               heat};
    std::erase_if(section.heat.rows, [&](const Row& row) { return row.onGpu && run.machine.card.empty(); });
    return section;
}

Match likestRecordedHeat(std::span<const BenchRun> all, const BenchRun& recorded, const Heat& heat,
                         const DatasetInfo* openData) {
    Heat onGpu = heat;
    std::erase_if(onGpu.entrants,
                  [](const Entrant& entrant) { return methodNamed(entrant.method).runsOn() == RunsOn::Cpu; });
    if (std::optional<Match> same = findMatch(all, onGpu)) {
        return *std::move(same);
    }
    const auto* const synthetic = std::get_if<Synthetic>(&heat.source);
    const bool isPicture = openData != nullptr && openData->height != 0;
    const Distribution ofFile = isPicture ? Distribution::Image : Distribution::Uniform;
    const std::string_view data = nameOf(synthetic != nullptr ? synthetic->distribution : ofFile);
    const auto bins = static_cast<double>(heat.bins.bins.value_or(256));
    HeatResult likest = *std::ranges::min_element(recorded.heats, {}, [&](const HeatResult& candidate) {
        const bool wholeField = candidate.sweep == "data" || candidate.sweep == "bins";
        return std::tuple(!wholeField, std::abs(std::log2(candidate.bins / bins)), candidate.data != data,
                          bytesOf(candidate.type));
    });
    std::erase_if(likest.rows, [&](const Row& row) {
        return !row.onGpu || std::ranges::count(heat.entrants, row.entrant.method, &Entrant::method) == 0;
    });
    return {&recorded, likest};
}

SweepOnShow sweepOnShow(const Comparison& comparison, const std::string& axis,
                        const std::optional<std::vector<Entrant>>& standIns) {
    std::vector<SweepChart::Line> lines;
    QStringList captions;
    if (const BenchRun* const run = comparison.run()) {
        for (SweepLine& line : sweepLines(*run, axis)) {
            lines.push_back({std::move(line)});
        }
        if (!lines.empty()) {
            const HeatResult& first = *std::ranges::find(run->heats, axis, &HeatResult::sweep);
            const QString input = axis == "data" ? qt(nameOf(first.type)) : qt(first.data);
            captions += standIns ? "Synthetic data. Solid: this CPU, now"
                                 : provenanceOf(*run, comparison.loadedFrom().isEmpty()) + ": " + input;
        }
    }
    if (standIns) {
        const bool beside = !lines.empty();
        const QString input = axis == "bins" ? "uniform u16 samples" : "synthetic bytes";
        for (SweepLine& line : sweepLines(Comparison::standIn(), axis)) {
            if (line.onGpu && std::ranges::count(*standIns, line.name, &Entrant::method) != 0) {
                std::erase_if(lines, [&](const SweepChart::Line& measured) { return measured.data.name == line.name; });
                lines.push_back({std::move(line), beside});
            }
        }
        captions +=
            provenanceOf(Comparison::standIn(), false).replace("Recorded", beside ? "Dashed: recorded" : "Recorded") +
            (beside ? "" : ", on " + input);
    }
    return {std::move(lines), captions.join(". ")};
}

} // namespace warptally
