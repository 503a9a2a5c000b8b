// Whether the compressed bytes of a FITS tile make sense. CFITSIO trusts them, and leaves its buffers on bad ones.
// Each of these walks a tile's codes as the decoder will, without making pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warptally {

bool riceCodesFit(std::string_view codes, std::uint64_t pixels, std::uint64_t blockPixels, unsigned pixelBytes);
bool hcompressCodesFit(std::string_view codes, std::uint64_t pixels);
bool plioCodesFit(std::span<const std::int16_t> words, std::uint64_t pixels);

} // namespace warptally
