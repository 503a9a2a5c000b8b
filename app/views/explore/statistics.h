// The lines of the two tables under the chart, with a column for each channel shown.
#pragma once

#include "app/widgets/fact_table.h"
#include "engine/run/request.h"

namespace warptally {

/// "R" for red. Other names stay as they are.
QString shortChannelName(const std::string& name);

std::vector<FactTable::Line> statisticsLines(const Result& result, const std::vector<unsigned>& channels);
/// Where every sample went.
std::vector<FactTable::Line> accountLines(const Result& result, const std::vector<unsigned>& channels);

} // namespace warptally
