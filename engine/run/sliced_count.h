#pragma once

#include "engine/run/request.h"

#include <functional>

namespace warptally {

/// An accumulator that is fed in slices of a few milliseconds, so that even the slowest method can be stopped, and
/// whose time is kept.
class SlicedCount {
public:
    SlicedCount(const Method& method, const CountSpec& spec, Device* device);

    const Plan& plan() const { return m_accumulator->plan(); }
    std::uint64_t pixels() const { return m_pixels; }

    /// Calls `afterSlice`, which may throw, after each slice.
    void add(const SampleView& chunk, Timing& timing, const std::function<void()>& afterSlice);
    Histogram read(Timing& timing);

private:
    Device* m_device;
    std::unique_ptr<Accumulator> m_accumulator;
    std::unique_ptr<kernels::Stopwatch> m_stopwatch;
    std::uint64_t m_sliceSamples;
    std::uint64_t m_pixels = 0;
};

} // namespace warptally
