// How random the bytes of some data are, along its length.
#pragma once

#include "engine/inspect/grid.h"
#include "engine/inspect/whole_data.h"

namespace warptally {

/// Every byte is in one block of at most 2 KiB, so that any 4 KiB hold a whole one. Entropy is in bits a byte.
struct EntropyStrip {
    struct Column {
        float mean = 0; ///< Of its blocks.
        float peak = 0;
    };

    Grid grid;
    std::vector<Column> columns; ///< As far as it has been read.
};

/// The columns are those of `grid`, or wider where those would have too few bytes to tell.
EntropyStrip scanEntropy(const WholeData& data, const Grid& grid, const std::stop_token& stop,
                         const std::function<void(const EntropyStrip&)>& onPartial = {});

} // namespace warptally
