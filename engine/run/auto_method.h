#pragma once

#include "engine/core/method.h"

namespace warptally {

/// Picks a method for the device that it is given, or `cpu` where it is given none.
std::unique_ptr<Method> autoMethod();

/// Whether a process that counts this much once, and has not started CUDA yet, would finish sooner with a card.
bool worthStartingGpu(SampleType type, std::uint64_t samples, unsigned cores);

} // namespace warptally
