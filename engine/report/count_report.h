#pragma once

#include "engine/report/text_table.h"
#include "engine/run/request.h"

namespace warptally {

/// In JSON and CSV, in the order of Outside.
inline constexpr std::array outsideNames{"below", "above", "nan", "pos_inf", "neg_inf"};

/// All channels, or only the one that `channel` names: in any letter case, by its first letter or by its number.
/// Throws UsageError.
std::vector<unsigned> chooseChannels(const DatasetInfo& info, const std::optional<std::string>& channel);

std::string countReport(const Result& result, const std::vector<unsigned>& channels, ReportFormat format);

} // namespace warptally
