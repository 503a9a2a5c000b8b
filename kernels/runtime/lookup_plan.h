#pragma once

#include "kernels/device/lookup.h"
#include "kernels/runtime/device_properties.h"

#include <optional>
#include <vector>

namespace warptally::kernels {

struct LookupPlan {
    Lookup lookup;
    /// Search: for each stretch of keys, its lowest bin and the steps that reach its highest.
    /// Table: the slot of each value, in 16 bits.
    /// ByValue: the slot of each value from `ownSlots` on.
    std::vector<unsigned> hints;
};

/// Only what `outsideSlot` needs.
Lookup rangeLookup(const Thresholds& thresholds);

/// The cheapest lookup that agrees with every threshold. `byValue` asks for ByValue on bytes, whatever their bins.
LookupPlan planLookup(const Thresholds& thresholds, bool byValue = false);

/// Turns a guess into Even, where that is the quicker.
Lookup suitedTo(const DeviceProperties& device, Lookup lookup);

/// Table, for a type of 16 bits and fewer than 2^16 slots.
LookupPlan planTableLookup(const Thresholds& thresholds);

/// ByValue, for any type of at most 16 bits, and for one channel of u32 whose bins are the values from 0 up.
std::optional<LookupPlan> planValueLookup(const Thresholds& thresholds, unsigned channels);

/// Calls `visit(key, slot)` for each key from `first` up to `end`, in order.
template <class Visit>
void forEachKey(const Thresholds& thresholds, std::uint64_t first, std::uint64_t end, Visit visit) {
    const Lookup range = rangeLookup(thresholds);
    unsigned bin = 0;
    for (std::uint64_t key = first; key < end; ++key) {
        while (bin < range.lastBin && thresholds.starts[bin + 1] <= key) {
            ++bin;
        }
        visit(key, key >= thresholds.first && key <= thresholds.last ? bin : outsideSlot(range, key));
    }
}

} // namespace warptally::kernels
