#pragma once

#include "engine/measure/bench_run.h"
#include "engine/report/text_table.h"

namespace warptally {

std::string benchReport(const BenchRun& run, ReportFormat format);

/// "Measured now on …", or "Recorded on …, 2024-01-31". Without `onGpu`, it names the CPU even where there was a card.
std::string provenanceOf(const BenchRun& run, bool measuredNow, bool onGpu = true);

/// A row's figures as people read them. Each is empty where it does not apply.
struct RowText {
    std::string speed;   ///< GB/s
    std::string spread;  ///< Half the distance between the quartiles: "±0.3%"
    std::string ceiling; ///< "99.1%"
    std::string peer;    ///< "1.46×"
    std::string launch;  ///< "264 × 1,024"
    std::string remark;  ///< What `auto` picked, the share that was timed, and the row's note.
};

RowText rowText(const CaseResult& result, const Row& row);

} // namespace warptally
