// ImageJ's description: a line of key=value for each property.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

inline bool isImageJDescription(std::string_view description) {
    return description.starts_with("ImageJ=") || description.starts_with("SCIFIO=");
}

/// Empty where it has no such key.
std::string_view imageJProperty(std::string_view description, std::string_view key);

/// Declares the calibration of values, as ImageJ would apply it to such samples. One that is no polynomial gets a
/// notice.
void declareImageJCalibration(std::string_view description, DatasetInfo& info);

} // namespace warptally
