// What every target shares: libFuzzer's input as a file.
#pragma once

#include "engine/core/errors.h"

#include <string_view>

namespace warptally {

/// Each target defines it. `path` is that of a file with this content. It may refuse with a FileError or a UsageError,
/// and nothing worse.
void fuzz(const std::string& path, std::string_view content);

} // namespace warptally
