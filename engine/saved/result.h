// Results that `count --format json` wrote, read back alone or added up.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Whether the file begins like one.
bool isSavedResult(const std::string& path);

/// Throws FileError, which names the file and the cause.
Result loadResult(const std::string& path);

/// As if the shards' data had been counted one after another. Throws FileError for a shard whose type, channels or bins
/// are not the first's.
Result mergeResults(const std::vector<std::string>& paths);

} // namespace warptally
