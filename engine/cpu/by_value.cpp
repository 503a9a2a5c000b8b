#include "engine/cpu/by_value.h"

#include "kernels/runtime/lookup_plan.h"

namespace warptally {

void addByValue(const kernels::Thresholds& thresholds, std::span<const std::uint64_t> byPattern,
                std::span<std::uint64_t> counters) {
    const kernels::Lookup range = kernels::rangeLookup(thresholds);
    unsigned bin = 0;
    for (std::uint64_t key = 0; key < byPattern.size(); ++key) {
        const std::uint64_t count = byPattern[thresholds.encoding.bitsOf(key)];
        if (key < thresholds.first || key > thresholds.last) {
            counters[kernels::outsideSlot(range, key)] += count;
            continue;
        }
        while (bin < range.lastBin && thresholds.starts[bin + 1] <= key) {
            ++bin;
        }
        counters[bin] += count;
    }
}

} // namespace warptally
