// Sparse TIFF, as GDAL writes it: a strip or tile with an offset and a length of zero is all "no data".
#pragma once

#include "engine/formats/tiff/layout.h"

namespace warptally {

/// For a layout with absent pieces: sets their value, and adds a notice. Throws DecodeError where they may be absent
/// through damage, or the value is none of the page's type.
void fillAbsentPieces(const TiffHandle& tiff, const InputFile& file, const std::optional<std::string>& noData,
                      TiffLayout& layout);

} // namespace warptally
