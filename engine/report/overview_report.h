#pragma once

#include "engine/report/text_table.h"
#include "engine/run/overview.h"

namespace warptally {

std::string overviewReport(const Overview& overview, ReportFormat format);

} // namespace warptally
