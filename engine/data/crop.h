#pragma once

#include "engine/data/source.h"

namespace warptally {

/// The same rectangle of each page that is counted. Throws UsageError unless it lies within the picture.
std::unique_ptr<Dataset> cropped(std::unique_ptr<Dataset> picture, PixelRegion region);

} // namespace warptally
