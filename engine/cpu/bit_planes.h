// Counting bytes without a table, as a positional population count. The idea is Harold Aptroot's.
#pragma once

#include "engine/cpu/simd.h"

#include <cstdint>
#include <span>

namespace warptally {

#ifdef WARPTALLY_X86
/// Adds to 256 counters. Its time does not depend on the data. Needs Simd::Avx512.
void countInBitPlanes(std::span<const std::byte> bytes, std::uint32_t* counters);
#endif

} // namespace warptally
