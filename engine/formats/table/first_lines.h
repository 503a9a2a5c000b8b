#pragma once

#include "engine/io/input_file.h"

#include <vector>

namespace warptally {

/// At most 500 lines of 300 bytes, in UTF-8, and numbered as the reader of tables does. Throws FileError.
std::vector<std::string> firstLinesOf(const InputFile& file);

} // namespace warptally
