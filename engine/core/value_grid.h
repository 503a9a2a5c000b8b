// The values that data can have. Bins that hold unequal numbers of them show a comb that is not in the data.
#pragma once

#include "engine/core/bin_spec.h"

namespace warptally {

struct ValueGrid {
    // Evenly spaced values: (origin + i × step) / divisor. A step of zero stands for none.
    double origin = 0;
    double step = 0;
    double divisor = 1;     ///< A power of ten for decimals, so that they round as the data's own did.
    unsigned precision = 0; ///< Of floats: the significant bits, such as 8 for bf16, also where it is held in f32.

    bool operator==(const ValueGrid&) const = default;
};

/// The coarsest that these finite samples lie on.
ValueGrid gridOf(std::vector<double> samples, SampleType type);
/// The same, but only where further samples could not make it finer.
std::optional<ValueGrid> finestGridOf(std::vector<double> samples, SampleType type);

/// Whether those of the bins that lie between `low` and `high` hold unequal numbers of the grid's values. A difference
/// of less than one in a thousand does not count, and neither do edges that were not meant to be even.
bool areUnequal(const BinSpec& bins, const ValueGrid& grid, SampleType type, Value low, Value high);

/// At most about `most` bins that cover `low` to `high`, and hold equal shares of the grid.
BinSpec binsOnGrid(const ValueGrid& grid, SampleType type, double low, double high, std::uint64_t most, UpperEnd end);

} // namespace warptally
