// Where each lane of a warp is.
#pragma once

#include "kernels/ptx/diagnosis.h"

namespace warptally::kernels::ptx {

/// Lanes that are at one instruction together.
struct Path {
    enum State { Running, Spinning, Waiting };

    unsigned next = 0;
    std::uint32_t lanes = 0;
    unsigned order = 0;
    State state = Running;
};

struct Warp {
    unsigned index = 0;
    std::vector<Row> registers;
    std::vector<Path> paths;
    std::uint32_t alive = 0;
    /// Lanes that go round a loop only to watch memory give way to the others, one of which may hold their lock.
    bool polled = false;
    bool changedMemory = false;
    unsigned idleTurns = 0;
    unsigned loopLine = 0;

    /// Takes out the running path that is furthest behind.
    std::optional<Path> takeNext();
    /// Sends lanes from one instruction to another, where they join any that are there.
    void move(const Kernel& kernel, unsigned from, unsigned to, std::uint32_t lanes);
    /// Sends these of the waiting lanes on.
    void release(const Kernel& kernel, std::uint32_t lanes);
    /// Where a lane waits, if it does.
    const Instruction* waitOf(const Kernel& kernel, unsigned lane) const;
};

/// Makes one warp-wide exchange for which all lanes have come, releases them, and fills in the step. Returns the
/// instruction of its first lane, or null where there is none. Throws Fault.
const Instruction* exchange(const Kernel& kernel, Warp& warp, Diagnosis& diagnosis, emulator::Step& step);

} // namespace warptally::kernels::ptx
