#include "kernels/runtime/occupancy.h"

#include "kernels/runtime/arithmetic.h"

#include <algorithm>
#include <limits>

namespace warptally::kernels {
namespace {

/// Shared memory is handed out in multiples of this.
std::size_t sharedUnit(const DeviceProperties& device) {
    return device.major >= 3 && device.major < 8 ? 256 : 128;
}

std::uint64_t blocksByShared(const DeviceProperties& device, std::size_t bytes) {
    if (bytes > device.sharedPerBlock) {
        return 0;
    }

    const std::uint64_t taken = roundUp(bytes + device.sharedReserved, sharedUnit(device));
    return taken == 0 ? std::numeric_limits<unsigned>::max() : device.sharedPerSm / taken;
}

/// Registers are handed out a warp at a time, from the file of one of the SM's schedulers.
std::uint64_t warpsByRegisters(const DeviceProperties& device, unsigned registersPerThread) {
    const bool fermi = device.major < 3;
    const unsigned schedulers = fermi ? 2 : 4;
    const std::uint64_t perWarp =
        roundUp(std::uint64_t{std::max(registersPerThread, 1U)} * warpLanes, fermi ? 64 : 256);
    return device.registersPerSm / schedulers / perWarp * schedulers;
}

} // namespace

std::array<BlockLimit, 4> blockLimits(const DeviceProperties& device, const BlockNeeds& block) {
    const std::uint64_t warps = divideUp(block.threads, warpLanes);
    return {{{device.threadsPerSm / warpLanes / warps, "threads"},
             {blocksByShared(device, block.sharedBytes), "shared memory"},
             {warpsByRegisters(device, block.registersPerThread) / warps, "registers"},
             {device.blocksPerSm, "blocks"}}};
}

Occupancy occupancyOf(const DeviceProperties& device, const BlockNeeds& block) {
    const std::uint64_t warps = divideUp(block.threads, warpLanes);
    const unsigned warpsPerSm = device.threadsPerSm / warpLanes;
    const BlockLimit tightest = std::ranges::min(blockLimits(device, block), {}, &BlockLimit::blocks);
    return {static_cast<unsigned>(tightest.blocks), static_cast<double>(tightest.blocks * warps) / warpsPerSm,
            tightest.name};
}

std::size_t sharedBytesFor(const DeviceProperties& device, unsigned blocksPerSm) {
    const std::size_t each = device.sharedPerSm / blocksPerSm / sharedUnit(device) * sharedUnit(device);
    return std::min(each - std::min(each, device.sharedReserved), device.sharedPerBlock);
}

LaunchPlan planLaunch(const DeviceProperties& device, const BlockNeeds& block, std::uint64_t usefulBlocks) {
    LaunchPlan plan;
    plan.smCount = device.smCount;
    plan.block = block;
    plan.occupancy = occupancyOf(device, block);
    const std::uint64_t resident = std::uint64_t{device.smCount} * plan.occupancy.blocksPerSm;
    plan.grid = static_cast<unsigned>(std::min(resident, std::max<std::uint64_t>(usefulBlocks, 1)));
    return plan;
}

} // namespace warptally::kernels
