// Some codecs have a header of their own in each strip or tile, whose size libtiff does not hold against the page's.
#pragma once

#include "engine/formats/tiff/layout.h"

namespace warptally {

/// libtiff decodes a strip that is read by rows into a buffer of its own, and gives whole rows of that however narrow
/// the picture was. Throws DecodeError.
void requireWebpWidth(const InputFile& file, std::uint64_t offset, std::uint64_t width);

/// JBIG-KIT ends the process where it cannot allocate the picture that a header describes. Throws DecodeError.
void requireJbigFits(const TiffHandle& tiff, const InputFile& file, const TiffLayout& layout, std::uint32_t piece);

} // namespace warptally
