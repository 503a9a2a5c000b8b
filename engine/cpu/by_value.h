#pragma once

#include "kernels/runtime/lookup_plan.h"

#include <span>

namespace warptally {

/// Adds one channel's counts by bit pattern to its slots.
inline void addByValue(const kernels::Thresholds& thresholds, std::span<const std::uint64_t> byPattern,
                       std::span<std::uint64_t> counters) {
    kernels::forEachKey(thresholds, 0, byPattern.size(), [&](std::uint64_t key, unsigned slot) {
        counters[slot] += byPattern[thresholds.encoding.bitsOf(key)];
    });
}

} // namespace warptally
