#pragma once

#include "engine/report/text_table.h"
#include "engine/run/request.h"

namespace warptally {

/// Of the channel that was chosen, or else of all.
std::string countReport(const Result& result, ReportFormat format);

} // namespace warptally
