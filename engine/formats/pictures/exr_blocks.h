// OpenEXR 3.1 takes a block that unpacks to too few bytes for whole, and gives whatever its buffer held for the rest.
#pragma once

#include "engine/io/input_file.h"

#include <ImfHeader.h>

namespace warptally {

/// For the data of a block that the library has decoded. Throws DecodeError where that lacks samples of `area`.
void requireWholeExrBlock(const InputFile& file, std::uint64_t offset, std::uint64_t bytes, const Imf::Header& header,
                          const Imath::Box2i& area);

} // namespace warptally
