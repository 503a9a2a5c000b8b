// Launch planning, as pure functions of a card's properties.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <array>
#include <cstdint>
#include <string>

namespace warptally::kernels {

/// What one block of a kernel takes from its SM.
struct BlockNeeds {
    unsigned threads = maxBlockThreads;
    std::size_t sharedBytes = 0;
    unsigned registersPerThread = 32;
};

struct Occupancy {
    unsigned blocksPerSm = 0;
    double share = 0;      ///< Resident warps over the most that an SM holds.
    std::string limitedBy; ///< "threads", "shared memory", "registers" or "blocks".
};

/// A launch, with the arithmetic behind it.
struct LaunchPlan {
    unsigned grid = 0;
    unsigned smCount = 0;
    BlockNeeds block = {};
    Occupancy occupancy = {};
    std::string detail = {}; ///< The method's own choices, such as "32 copies".
    bool canOverlap = false; ///< The kernel was compiled for a card on which it may start before the last has ended.
};

/// The blocks that fit on an SM as far as one resource goes.
struct BlockLimit {
    std::uint64_t blocks;
    const char* name;
};

std::array<BlockLimit, 4> blockLimits(const DeviceProperties& device, const BlockNeeds& block);
Occupancy occupancyOf(const DeviceProperties& device, const BlockNeeds& block);

/// The most shared memory that a block can take while `blocksPerSm` of them still fit on an SM.
std::size_t sharedBytesFor(const DeviceProperties& device, unsigned blocksPerSm);

/// Fills every SM once, or uses `usefulBlocks` where the input has work for no more.
LaunchPlan planLaunch(const DeviceProperties& device, const BlockNeeds& block, std::uint64_t usefulBlocks);

} // namespace warptally::kernels
