// What libjpeg passes over: further pictures in the file, and which way is up.
#pragma once

#include "engine/io/input_file.h"

#include <optional>
#include <string_view>

namespace warptally {

/// From an APP2 segment with the index of a multi-picture file (CIPA DC-007): its pictures, less those marked as
/// thumbnails. Nothing for any other segment.
std::optional<std::uint64_t> picturesInIndex(std::string_view segment);

/// From an APP1 segment with Exif. Nothing for any other segment, or where it does not say.
std::optional<unsigned> orientationInExif(std::string_view segment);

/// Whether another JPEG starts at this offset, or after some padding.
bool jpegFollows(const InputFile& file, std::uint64_t offset);

} // namespace warptally
