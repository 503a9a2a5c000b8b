// A result for the terminal. It names flags, so it is not with the other reports in engine/report.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Each channel's statistics and a bar chart of its bins, and then the findings.
std::string countText(const Result& result, const std::vector<unsigned>& channels);

} // namespace warptally
