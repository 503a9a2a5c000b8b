#include "engine/run/sliced_count.h"

#include "engine/core/clock.h"

namespace warptally {
namespace {

/// About 10 ms of the slowest method. On a card a whole photograph fits, and so takes one launch.
std::uint64_t firstSlice(const Device* device) {
    if (device == nullptr) {
        return std::uint64_t{1} << 18;
    }
    return std::uint64_t{1} << (device->properties().emulated ? 16 : 25);
}

} // namespace

SlicedCount::SlicedCount(const Method& method, const CountSpec& spec, Device* device)
    : m_device(device), m_accumulator(method.start(spec, device)),
      m_stopwatch(device == nullptr ? nullptr : device->makeStopwatch()), m_sliceSamples(firstSlice(device)) {}

void SlicedCount::add(const SampleView& chunk, Timing& timing, const std::function<void()>& afterSlice) {
    constexpr double quickSeconds = 0.004;
    constexpr double slowSeconds = 0.03;
    constexpr std::uint64_t growth = 4;
    for (std::uint64_t done = 0; done < chunk.pixels();) {
        const SampleView slice = chunk.slice(done, roundUp(divideUp(m_sliceSamples, chunk.channels), 16));
        const Clock clock;
        if (m_stopwatch) {
            m_stopwatch->start();
            m_accumulator->accumulate(slice);
            m_stopwatch->stop();
            timing.count += m_stopwatch->take();
        } else {
            m_accumulator->accumulate(slice);
            timing.count += clock.seconds();
        }
        const double seconds = clock.seconds();
        if (seconds < quickSeconds && slice.samples() > m_sliceSamples / 2) {
            m_sliceSamples *= growth;
        } else if (seconds > slowSeconds) {
            m_sliceSamples = std::max(m_sliceSamples / growth, firstSlice(m_device));
        }
        done += slice.pixels();
        m_pixels += slice.pixels();
        afterSlice();
    }
}

Histogram SlicedCount::read(Timing& timing) {
    const Clock clock;
    Histogram histogram = m_accumulator->read();
    (m_device == nullptr ? timing.count : timing.download) += clock.seconds();
    return histogram;
}

} // namespace warptally
