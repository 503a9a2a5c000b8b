// GDAL's two tags: the value for no data, and XML with the scale, offset and unit of each band.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// As `numberSpelt` reads it. Nothing where it is no number.
std::optional<std::string> gdalNoDataOf(std::string_view text);

// What cannot be understood gets a notice instead.
void declareGdalNoData(std::string_view text, DatasetInfo& info);
void declareGdalScales(std::string_view xml, DatasetInfo& info);

} // namespace warptally
