// The read ceiling. A histogram must read its input once, so no method can beat a kernel that does nothing else.
#include "kernels/device/bins.cuh"
#include "kernels/passes/passes.cuh"
#include "kernels/runtime/launch.cuh"

namespace warptally::kernels::WARPTALLY_BUILD {
namespace {

template <class Word>
__global__ void __launch_bounds__(maxBlockThreads, (residentBlocks<maxBlockThreads, 2>))
    readAll(Samples in, Span<unsigned> sink) {
    unsigned mix = 0;
    // With nothing to do between loads, four at a time are 0.5% faster than VectorStream on an H100.
    constexpr unsigned loads = 4;
    for (const unsigned first : Range(threadInGrid(), in.vectors(), loads * threadsInGrid())) {
        uint4 vectors[loads] = {};
#pragma unroll
        for (const unsigned load : upTo(loads)) {
            if (first + load * threadsInGrid() < in.vectors()) {
                vectors[load] = in.vector<Word>(first + load * threadsInGrid()).bits;
            }
        }
#pragma unroll
        for (const uint4& vector : vectors) {
            mix ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
        }
    }
    for (const unsigned i : gridStride(in.leftovers())) {
        mix ^= static_cast<unsigned>(in.leftover<Word>(i).bits);
    }
    // Almost never true, but the compiler cannot know, and so must keep the loads.
    if (mix == 0x9e3779b9U) {
        atomicAdd(&sink[0], 1U);
    }
}

/// Plain loads, which unlike streaming ones push everything else out of the cache. Writing would do that too, but would
/// leave dirty lines whose write-back slows the kernel that is timed next.
__global__ void sweepCache(Span<uint4> buffer) {
    for (const unsigned i : gridStride(static_cast<unsigned>(buffer.size))) {
        const uint4 seen = buffer[i];
        if ((seen.x | seen.y | seen.z | seen.w) != 0) {
            buffer[i] = uint4{};
        }
    }
}

class ReadCeiling final : public Accumulator {
public:
    ReadCeiling(Device& device, const CountSpec& spec) : m_device(device), m_sink(device.allocate(sizeof(unsigned))) {
        const unsigned bytes = spec.thresholds.encoding.bytes;
        m_kernel = withWord(bytes, []<class Word>(Word) { return &readAll<Word>; });
        m_plan = planFor(device, m_kernel, {}, divideUp(spec.samplesAtOnce * bytes, maxBlockThreads * vectorBytes));
    }

    const LaunchPlan& plan() const override { return m_plan; }
    void reset() override {}
    std::vector<std::uint64_t> read() override { return {}; }

    void add(const SampleRows& samples) override {
        forEachPiece(samples, maxLaunchSamples, [this](const SampleRows& piece) {
            launch(m_device, m_kernel, m_plan, samplesOf(piece), spanOf<unsigned>(m_sink.get(), 1));
        });
    }

private:
    Device& m_device;
    Buffer m_sink;
    void (*m_kernel)(Samples, Span<unsigned>) = nullptr;
    LaunchPlan m_plan;
};

} // namespace

void flushCache(Device& device, std::byte* buffer, std::size_t bytes) {
    launch(device, sweepCache, planFor(device, sweepCache, {}, bytes), spanOf<uint4>(buffer, bytes / vectorBytes));
}

std::unique_ptr<Accumulator> startReading(Device& device, const CountSpec& spec) {
    return std::make_unique<ReadCeiling>(device, spec);
}

} // namespace warptally::kernels::WARPTALLY_BUILD
