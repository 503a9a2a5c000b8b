// A small stand-in for a picture. It is reduced; the counts never are.
#pragma once

#include "engine/inspect/grid.h"

namespace warptally {

/// The first pixel of each cell.
struct Thumbnail {
    Grid grid;
    std::vector<unsigned> channels;
    double origin = 0;          ///< Taken off each sample, so that a float holds what sets large values apart.
    std::vector<float> samples; ///< Interleaved. Those that are left out are NaN.
    std::vector<std::uint8_t> leftOut = {}; ///< For each cell, whether all of its samples are.
    bool anyLeftOut = false;
};

/// `page` is the grid's. Of `subset`, only what it leaves out matters.
Thumbnail readThumbnail(const std::shared_ptr<Dataset>& page, const Grid& grid, const std::vector<unsigned>& channels,
                        const Subset& subset, const std::stop_token& stop);

} // namespace warptally
