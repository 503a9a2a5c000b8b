#pragma once

#include "kernels/emulator/step.h"
#include "kernels/runtime/occupancy.h"

#include <memory>

namespace warptally::kernels::emulator {

/// Runs a grid, one block after another. Each thread is a fiber; the lanes of a warp advance one access at a time, in
/// step; and the warps of a block take turns of random length, in an order that `seed` fixes. Throws KernelFault.
void runGrid(const LaunchPlan& plan, const std::function<void()>& kernel, std::uint64_t seed, const Observer& observer);

} // namespace warptally::kernels::emulator
