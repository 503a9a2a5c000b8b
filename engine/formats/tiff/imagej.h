// ImageJ's description: a line of key=value for each property.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/tiff/tags.h"

#include <map>

namespace warptally {

inline bool isImageJDescription(std::string_view description) {
    return description.starts_with("ImageJ=") || description.starts_with("SCIFIO=");
}

/// Empty where it has no such key.
std::string_view imageJProperty(std::string_view description, std::string_view key);

/// Declares the calibration of values, as ImageJ would apply it to such samples. One that is no polynomial gets a
/// notice.
void declareImageJCalibration(std::string_view description, DatasetInfo& info);

/// By channel: the colour that its lookup table ends in, as 0xRRGGBB. `tags` are the first directory's.
std::map<std::size_t, std::uint32_t> imageJColors(TiffTags tags);

} // namespace warptally
