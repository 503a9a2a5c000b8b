#pragma once

#include "kernels/device/lookup.h"

#include <vector>

namespace warptally::kernels {

struct LookupPlan {
    Lookup lookup;
    /// Search: the bin of the lowest key in each stretch of 2^shift keys.
    /// ByValue: the slot of each byte, or nothing where every byte is its own slot.
    std::vector<unsigned> hints;
};

/// Only what `outsideSlot` needs.
Lookup rangeLookup(const Thresholds& thresholds);

/// The cheapest lookup that agrees with every threshold. `byValue` asks for ByValue on bytes, whatever their bins.
LookupPlan planLookup(const Thresholds& thresholds, bool byValue = false);

} // namespace warptally::kernels
