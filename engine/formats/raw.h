#pragma once

#include "engine/dataset/file_source.h"
#include "engine/io/input_file.h"

namespace warptally {

/// Any file as samples of one type. It streams, so its size is no limit.
std::unique_ptr<Dataset> openRaw(InputFile file, const RawOptions& options);

} // namespace warptally
