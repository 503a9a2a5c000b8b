#pragma once

#include "engine/run/request.h"

namespace warptally {

/// As if the shards' data had been counted one after another. Throws FileError for a shard whose type, channels or bins
/// are not the first's.
Result mergeResults(const std::vector<std::string>& paths);

} // namespace warptally
