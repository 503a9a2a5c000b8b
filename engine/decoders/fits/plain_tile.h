// A NOCOMPRESS tile in the column of compressed data, where Astropy puts it. CFITSIO does not look for one there.
#pragma once

#include "engine/core/sample_type.h"
#include "engine/decoders/fits/handle.h"

namespace warptally {

/// Fills `target` with the samples of `tile`, which counts from 0, from the bytes that the table has for it.
/// `quantized` floats are stored as 32-bit integers. Throws DecodeError where the number of bytes is wrong.
void decodePlainTile(FitsHandle& fits, std::uint64_t tile, std::string_view stored, SampleType type, bool quantized,
                     std::span<std::byte> target);

} // namespace warptally
