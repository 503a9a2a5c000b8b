// What the emulator tells an observer.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <array>
#include <bit>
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
    /// For each active lane: its offset in shared memory, or its address in global memory. In an exchange: the lane
    /// that it takes from, or `warpLanes` where it hears from all.
    std::array<std::uintptr_t, warpLanes> addresses{};
    /// The first eight bytes there, around that lane's own access. In an exchange, what it offered and what it took.
    std::array<std::uint64_t, warpLanes> before{};
    std::array<std::uint64_t, warpLanes> after{};
};

template <class Visit>
void forEachLane(std::uint32_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

using Observer = std::function<void(const Step&)>;

} // namespace warptally::kernels::emulator
