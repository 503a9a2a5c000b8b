#include "engine/cpu/run_counter.h"

#include <cstring>

namespace warptally {
namespace {

/// Black borders, masks and padding are counted at the speed of `memcmp`, which gives up at once on other data.
void countAroundEqualPixels(const RunCounter& counter, const SampleView& run, std::uint32_t* counters) {
    const std::uint64_t pixelBytes = run.pixelBytes();
    const std::uint64_t step = std::max<std::uint64_t>(8192 / pixelBytes, 8);
    std::uint64_t done = 0;
    for (std::uint64_t at = 0; at + step <= run.width; at += step) {
        const SampleView block = run.run(at, step);
        if (std::memcmp(block.data, block.data + pixelBytes, block.bytes() - pixelBytes) == 0) {
            if (done < at) {
                counter.count(run.run(done, at - done), counters);
            }
            counter.countEqual(block, counters);
            done = at + step;
        }
    }
    counter.count(run.run(done, run.width - done), counters);
}

} // namespace

RunCounter runCounterFor(const kernels::Thresholds& thresholds, unsigned channels, Simd simd) {
    const unsigned bytes = thresholds.encoding.bytes;
    RunCounter counter =
        bytes <= 2 && channels <= 4 ? valueCounter(bytes, channels, simd) : slotCounter(thresholds, channels, simd);
    counter.count = [inner = counter](const SampleView& run, std::uint32_t* counters) {
        countAroundEqualPixels(inner, run, counters);
    };
    return counter;
}

} // namespace warptally
