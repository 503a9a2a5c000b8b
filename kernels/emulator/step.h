// What the emulator tells an observer.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <array>
#include <cstdint>
#include <functional>

namespace warptally::kernels::emulator {

/// A place in a kernel's source.
struct Site {
    const char* file = "";
    unsigned line = 0;

    /// As a default argument, the place of the call.
    static constexpr Site here(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
        return {file, line};
    }
};

/// Where diverged lanes could each go next, the earlier operation in this list goes first.
enum class Operation { Load, Store, Atomic, WarpExchange, Barrier };
enum class Space { None, Global, Shared };

/// One operation, by those lanes of one warp that make it together.
struct Step {
    unsigned block = 0;
    unsigned warp = 0;
    Site site;
    Operation operation = Operation::Load;
    Space space = Space::None;
    std::uint32_t lanes = 0; ///< A bit for each active lane.
    unsigned bytes = 0;      ///< Of each lane's access.
    /// For each active lane: its offset in shared memory, or its address in global memory.
    std::array<std::uintptr_t, warpLanes> addresses{};
};

using Observer = std::function<void(const Step&)>;

} // namespace warptally::kernels::emulator
