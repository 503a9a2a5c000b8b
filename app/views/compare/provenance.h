// What the Compare view shows, and the words that say whose figures they are.
#pragma once

#include "app/charts/sweep_chart.h"
#include "app/document/comparison.h"
#include "app/views/compare/race_table.h"
#include "engine/measure/matching.h"

#include <QString>

namespace warptally {

/// "Measured now on …", or "Recorded on …, 2024-01-31".
QString provenanceOf(const BenchRun& run, bool measuredNow);

/// Without the rows that only say that the run had no card.
RaceTable::Section sectionOf(const BenchRun& run, const HeatResult& heat, bool measuredNow);

/// The recorded heat that is most like `heat`, with only the GPU rows of its entrants: the very race, where one of
/// `all` has it, and otherwise the nearest in `recorded`.
Match likestRecordedHeat(std::span<const BenchRun> all, const BenchRun& recorded, const Heat& heat,
                         const DatasetInfo* openData);

struct SweepOnShow {
    std::vector<SweepChart::Line> lines;
    QString caption;
};

/// What was measured along `axis`, and where there is no card the recorded lines of `standIns`.
SweepOnShow sweepOnShow(const Comparison& comparison, const std::string& axis,
                        const std::optional<std::vector<Entrant>>& standIns);

} // namespace warptally
