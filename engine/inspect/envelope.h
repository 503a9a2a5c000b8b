// The preview of data that is no picture: what it is like, from its start to its end. Every sample is read.
#pragma once

#include "engine/inspect/grid.h"

namespace warptally {

struct Envelope {
    /// Of bytes, the mean and the peak entropy of the column's blocks, in bits a byte. A block has at most 2 KiB, so
    /// that any 4 KiB hold a whole one. Of numbers, the least and the greatest that are finite; or else NaN.
    struct Column {
        Value low = 0;
        Value high = 0;
    };

    Grid grid;
    bool isEntropy = true;
    std::vector<Column> columns = {}; ///< As far as it has been read.

    /// The span that a drawing needs.
    Column span() const;
};

/// Entropy where the data has offsets, and values otherwise. The columns are those of `grid`, or wider where those
/// would have too few bytes to tell their entropy.
Envelope scanEnvelope(Dataset& data, const Grid& grid, const Progress<Envelope>& progress = {});

} // namespace warptally
