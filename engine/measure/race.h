// Times methods against each other. A method's counts are checked before it is timed.
#pragma once

#include "engine/core/progress.h"
#include "engine/measure/bench_run.h"

namespace warptally {

struct RaceCard {
    std::unique_ptr<Device> device; ///< Null where there is no card.
    double startSeconds = 0;
};

/// Where `open` finds no card, the race is the CPU's alone. Other failures are thrown.
RaceCard openRaceCard(const std::function<std::unique_ptr<Device>()>& open);

/// There is a partial run after each row. Throws UsageError before any work for a wrong method or parameter, and
/// otherwise Error or Cancelled.
BenchRun race(const std::vector<BenchCase>& cases, const BenchSettings& settings, const RaceCard& card,
              const Progress<BenchRun>& progress = {});

/// Holds counts against the CPU's, and fills in the row's verdict and note.
void judge(Row& row, bool reliable, const Histogram& counts, const Histogram& expected);

} // namespace warptally
