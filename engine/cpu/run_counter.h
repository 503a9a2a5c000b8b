// The inner loops of the `cpu` method: one thread, one run of pixels, 32-bit counters.
#pragma once

#include "engine/core/sample_view.h"
#include "engine/cpu/simd.h"
#include "kernels/runtime/thresholds.h"

#include <functional>

namespace warptally {

struct RunCounter {
    /// Keeps equal cells of neighbouring tables out of each other's cache sets.
    static constexpr std::size_t padding = 16;

    /// A thread has this many tables, a multiple of the channels. Table `t` counts channel `t % channels`. Neighbouring
    /// samples go to different tables, because an increment must wait for the last one at the same address.
    std::size_t tables = 0;
    std::size_t cells = 0;  ///< In a table: bit patterns where `byValue`, and otherwise slots.
    std::size_t stride = 0; ///< From table to table, in counters.
    bool byValue = false;
    bool shared = false; ///< The tables are so large that all threads use one set, atomically.
    std::function<void(const SampleView& run, std::uint32_t* counters)> count;
    /// Counts the first pixel of `run` for all of them.
    std::function<void(const SampleView& run, std::uint32_t* counters)> countEqual;
};

/// For at most 16 bits and at most four channels.
RunCounter valueCounter(unsigned sampleBytes, unsigned channels, Simd simd);
/// `thresholds` must outlive the result.
RunCounter slotCounter(const kernels::Thresholds& thresholds, unsigned channels, Simd simd);

} // namespace warptally
