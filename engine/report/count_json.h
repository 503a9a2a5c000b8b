// A result as JSON, and what the other reports of it share.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// In JSON and CSV, in the order of Outside.
inline constexpr std::array outsideNames{"below", "above", "nan", "pos_inf", "neg_inf"};

/// The one that was chosen, or else all.
std::vector<unsigned> reportedChannels(const Result& result);

/// Null where it is not known exactly.
const Profile* exactProfile(const Result& result, unsigned channel);
/// Those about any of `channels`.
std::vector<Finding> findingsFor(const Result& result, const std::vector<unsigned>& channels);

std::string countJson(const Result& result, const std::vector<unsigned>& channels);

} // namespace warptally
