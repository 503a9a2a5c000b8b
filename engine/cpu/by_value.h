#pragma once

#include "kernels/runtime/thresholds.h"

#include <span>

namespace warptally {

/// Adds one channel's counts by bit pattern to its slots.
void addByValue(const kernels::Thresholds& thresholds, std::span<const std::uint64_t> byPattern,
                std::span<std::uint64_t> counters);

} // namespace warptally
