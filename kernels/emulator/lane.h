// What a running kernel thread asks of the emulator.
#pragma once

#include "kernels/emulator/step.h"

#include <span>
#include <stdexcept>

namespace warptally::kernels::emulator {

/// A mistake in a kernel: an access that is out of bounds or misaligned, or a wait that cannot end.
class KernelFault : public std::logic_error {
public:
    KernelFault(Site site, const std::string& what)
        : std::logic_error(std::string(site.file) + ":" + std::to_string(site.line) + ": " + what) {}
};

struct Dimension {
    unsigned x = 0;
};

// Blocks and grids have one dimension.
inline thread_local constinit Dimension threadIdx;
inline thread_local constinit Dimension blockIdx;
inline thread_local constinit Dimension blockDim;
inline thread_local constinit Dimension gridDim;

std::span<std::byte> sharedMemory();

/// Returns when it is this lane's turn to make the access.
void awaitAccess(Operation operation, Site site, const void* address, unsigned bytes);

/// Returns when every thread of the block that is still running has called it.
void awaitBarrier(Site site);

struct Exchange {
    std::uint32_t lanes = 0;
    std::array<std::uint64_t, warpLanes> values{};
};

/// Returns when all of `lanes` that are still running have offered a value. The result holds until the next wait.
/// `source` is the lane that this one will take from, where there is just one.
const Exchange& awaitExchange(Site site, std::uint32_t lanes, std::uint64_t value, unsigned source = warpLanes);

/// Marks a counted loop while it lives. Lanes that are further behind in their loops go first, and so catch up.
class LoopScope {
public:
    LoopScope();
    LoopScope(const LoopScope&) = delete;
    LoopScope& operator=(const LoopScope&) = delete;
    ~LoopScope();

    void nextTurn() const {
        ++m_level[1];
        m_level[2] = 0;
    }

private:
    struct LoopProgress* m_progress;
    std::uint32_t* m_level;
};

} // namespace warptally::kernels::emulator
