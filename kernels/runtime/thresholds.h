#pragma once

#include "kernels/runtime/encoding.h"

#include <vector>

namespace warptally::kernels {

/// A channel's counters are its bins, then these. Bins and tallies together are its "slots".
enum Outside : unsigned { Below, Above, NotANumber, PlusInfinity, MinusInfinity, OutsideSlots };

/// Bins, in the keys of one sample type.
struct Thresholds {
    Encoding encoding;
    unsigned bins = 0;

    /// The keys in range. Where there is none, `first` is `last + 1`.
    std::uint64_t first = 1;
    std::uint64_t last = 0;
    /// Where finite keys under `first` and over `last` go. They are alike when the range misses the type altogether.
    Outside underFirst = Below;
    Outside overLast = Above;
    /// The lowest key of each bin, up to the bin that holds `last`. A bin that no value fits starts where the next
    /// does.
    std::vector<std::uint64_t> starts;

    /// The outer edges, and whether those between are evenly spaced. They only inform a guess.
    bool even = false;
    double low = 0;
    double high = 0;

    unsigned slotCount() const { return bins + OutsideSlots; }
};

} // namespace warptally::kernels
