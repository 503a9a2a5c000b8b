// The one way to plan and launch a kernel, on a card and in the emulator alike.
#pragma once

#include "kernels/device/dialect.cuh"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/kernel_load.h"
#include "kernels/runtime/occupancy.h"

#ifdef __CUDACC__
#include "kernels/runtime/card.cuh"
#else
#include "kernels/emulator/emulated_device.h"
#endif

#include <type_traits>

namespace warptally::kernels::WARPTALLY_BUILD {

/// Throws Declined where a block does not fit on an SM.
template <class... Parameters>
LaunchPlan planFor(Device& device, [[maybe_unused]] void (*kernel)(Parameters...), BlockNeeds block,
                   std::uint64_t usefulBlocks) {
    const DeviceProperties& card = device.properties();
    if (block.sharedBytes > card.sharedPerBlock) {
        throw Declined("it needs " + std::to_string(divideUp(block.sharedBytes, 1024)) +
                       " KB of shared memory a block, and this device has " +
                       std::to_string(card.sharedPerBlock / 1024) + " KB. Use fewer bins");
    }
#ifdef __CUDACC__
    static_cast<Card&>(device).select();
    const KernelLoad loading;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               greater(static_cast<int>(card.sharedPerBlock), attributes.maxDynamicSharedSizeBytes)),
          "loading a kernel");
    block.registersPerThread = static_cast<unsigned>(attributes.numRegs);
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, static_cast<int>(block.threads),
                                                        block.sharedBytes),
          "planning a launch");
    // CUDA's answer sizes the grid. Our own arithmetic names the limit, and a test holds the two together.
    LaunchPlan plan = planLaunch(card, block, usefulBlocks);
    plan.canOverlap = attributes.ptxVersion >= 90;
    plan.occupancy.blocksPerSm = static_cast<unsigned>(resident);
    plan.grid = static_cast<unsigned>(lesser<std::uint64_t>(card.smCount * resident, greater(usefulBlocks, 1UL)));
#else
    LaunchPlan plan = planLaunch(card, block, usefulBlocks);
#endif
    if (plan.grid == 0) {
        throw Declined("a block of " + std::to_string(block.threads) + " threads does not fit on this device");
    }
    return plan;
}

template <class... Parameters>
void launch(Device& device, void (*kernel)(Parameters...), const LaunchPlan& plan,
            const std::type_identity_t<Parameters>&... arguments) {
#ifdef __CUDACC__
    const cudaStream_t stream = static_cast<Card&>(device).select();
    kernel<<<plan.grid, plan.block.threads, plan.block.sharedBytes, stream>>>(arguments...);
    check(cudaGetLastError(), "launching a kernel");
#else
    static_cast<emulator::EmulatedDevice&>(device).run(plan, [&] { kernel(arguments...); });
#endif
}

/// The same, but the kernel may start before the last one has ended, which hides the time that a launch takes. It must
/// call `awaitEarlierKernel`. Not all versions of CUDA can put that in a graph.
template <class... Parameters>
void launchOverlapping(Device& device, void (*kernel)(Parameters...), const LaunchPlan& plan,
                       const std::type_identity_t<Parameters>&... arguments) {
#ifdef __CUDACC__
    const cudaStream_t stream = static_cast<Card&>(device).select();
    cudaStreamCaptureStatus capture{};
    if (plan.canOverlap && cudaStreamIsCapturing(stream, &capture) == cudaSuccess &&
        capture == cudaStreamCaptureStatusNone) {
        cudaLaunchAttribute overlap{};
        overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        overlap.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{plan.grid, plan.block.threads, plan.block.sharedBytes, stream, &overlap, 1};
        check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
        return;
    }
#endif
    launch(device, kernel, plan, arguments...);
}

} // namespace warptally::kernels::WARPTALLY_BUILD
