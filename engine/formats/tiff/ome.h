// The axes of an OME-TIFF, from the XML in its description.
#pragma once

#include "engine/formats/tiff/axes.h"

namespace warptally {

TiffAxes omeAxes(const InputFile& file, const TiffFacts& facts);

/// The count that `digits` start with, or `fallback` where they are empty. Throws DecodeError.
std::uint64_t axisNumber(const InputFile& file, std::string_view digits, std::uint64_t fallback);

} // namespace warptally
