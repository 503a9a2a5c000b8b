// What a kernel costs, in all and line by line.
#pragma once

#include "engine/report/text_table.h"
#include "engine/trace/experiment.h"

namespace warptally {

/// Runs the experiment. It keeps no steps, so it takes any input that the emulator does.
std::string explainReport(const Experiment& experiment, const TraceInput& input, ReportFormat format);

} // namespace warptally
