// Further pictures in a JPEG file, which libjpeg passes over.
#pragma once

#include "engine/io/input_file.h"

#include <optional>
#include <string_view>

namespace warptally {

/// From an APP2 segment with the index of a multi-picture file (CIPA DC-007): its pictures, less those marked as
/// thumbnails. Nothing for any other segment.
std::optional<std::uint64_t> picturesInIndex(std::string_view segment);

/// Whether another JPEG starts at this offset, or after some padding.
bool jpegFollows(const InputFile& file, std::uint64_t offset);

} // namespace warptally
