// The words that say whose figures these are.
#pragma once

#include "engine/measure/bench_run.h"

#include <QString>

namespace warptally {

/// "Measured now on …", or "Recorded on …, 2024-01-31".
QString provenanceOf(const BenchRun& run, bool measuredNow);

} // namespace warptally
