#pragma once

#include <cstddef>
#include <cstdint>

namespace warptally {

/// From `planes` runs of `pixels` samples, one after another, to pixels that have a sample of each.
void interleave(const std::byte* planar, std::size_t planes, std::uint64_t pixels, unsigned sampleBytes,
                std::byte* target);

} // namespace warptally
