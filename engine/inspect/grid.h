#pragma once

#include "engine/core/progress.h"
#include "engine/dataset/subset.h"

#include <bit>

namespace warptally {

/// Square cells over a part of one page: what a preview shows, at the size that it has room for.
struct Grid {
    std::uint64_t page = 0;
    PixelRegion area;
    std::uint64_t step = 1; ///< The side of a cell, in pixels.

    std::uint64_t columns() const { return divideUp(area.width, step); }
    std::uint64_t rows() const { return divideUp(area.height, step); }

    bool operator==(const Grid&) const = default;
};

/// Covers `wanted` with cells of at least `step`. They are a power of two wide and start on a multiple of that, so they
/// stay where they are while a view pans.
inline Grid gridOver(const PixelRegion& wanted, const PixelRegion& frame, std::uint64_t step, std::uint64_t page = 0) {
    step = std::bit_ceil(step);
    const std::uint64_t x = wanted.x / step * step;
    const std::uint64_t y = wanted.y / step * step;
    const PixelRegion area{x, y, roundUp(wanted.x + wanted.width - x, step),
                           roundUp(wanted.y + wanted.height - y, step)};
    return {page, area.within(frame), step};
}

} // namespace warptally
