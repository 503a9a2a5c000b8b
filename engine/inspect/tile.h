// A small stand-in for a picture. It is reduced; the counts never are.
#pragma once

#include "engine/inspect/grid.h"
#include "engine/inspect/whole_data.h"

namespace warptally {

/// The first pixel of each cell.
struct Tile {
    Grid grid;
    std::vector<unsigned> channels;
    double origin = 0;          ///< Taken off each sample, so that a float holds what sets large values apart.
    std::vector<float> samples; ///< Interleaved.
};

Tile readTile(const WholeData& data, const Grid& grid, const std::vector<unsigned>& channels,
              const std::stop_token& stop);

} // namespace warptally
