// Makes cub::DeviceHistogram an Accumulator. See cub.cu for how it is called.
#pragma once

#include "kernels/runtime/kernel_accumulator.cuh"

#include <cub/device/device_histogram.cuh>

#include <array>
#include <cmath>

namespace warptally::kernels::native {

class CubAccumulator final : public Accumulator {
public:
    CubAccumulator(Card& card, const CountSpec& spec)
        : m_card(card), m_channels(spec.channels), m_bins(spec.thresholds.bins), m_low(spec.thresholds.low),
          m_high(spec.thresholds.high), m_wide(settingOr(spec.settings, "counters", 32) == 64) {
        requireFit(spec);
        m_call = choose(spec.thresholds.encoding);
        m_plan.detail = m_wide ? "64-bit counters" : "32-bit counters";
        m_counters = card.allocate(std::size_t{m_channels} * m_bins * sizeof(Count));
    }

    const LaunchPlan& plan() const override { return m_plan; }

    void reset() override {
        m_totals.clear();
        m_pending = false;
    }

    void add(const SampleRows& samples) override {
        forEachPiece(samples, maxLaunchSamples, [this](const SampleRows& piece) {
            collect(); // Each call clears CUB's counters.
            std::size_t needed = scratchBytesFor(piece);
            if (needed > m_scratchBytes || !m_scratch) {
                m_scratch = m_card.allocate(needed);
                m_scratchBytes = needed;
            }
            check((this->*m_call)(m_scratch.get(), needed, piece), "running CUB");
            m_pending = true;
        });
    }

    std::vector<std::uint64_t> read() override {
        collect();
        m_totals.resize(slots());
        return m_totals;
    }

private:
    using Call = cudaError_t (CubAccumulator::*)(void*, std::size_t&, const SampleRows&);

    std::size_t slots() const { return std::size_t{m_channels} * (m_bins + OutsideSlots); }

    std::size_t scratchBytesFor(const SampleRows& piece) {
        const KernelLoad loading;
        std::size_t needed = 0;
        check((this->*m_call)(nullptr, needed, piece), "planning CUB");
        return needed;
    }

    void requireFit(const CountSpec& spec) const {
        const Thresholds& thresholds = spec.thresholds;
        const Encoding& encoding = thresholds.encoding;
        const bool whole = std::floor(m_low) == m_low && std::floor(m_high) == m_high && m_low >= 0 &&
                           m_high <= (encoding.bytes == 4 ? 0x1p32 : 0x1p30);
        if (!thresholds.even || (!encoding.isFloat() && !whole)) {
            throw Declined("CUB needs evenly spaced bins, and for integers a range of whole numbers from 0 up");
        }
        // It keeps a private histogram in global memory for each block, and indexes them all with an int.
        const DeviceProperties& device = m_card.properties();
        if (slots() * device.smCount * (device.threadsPerSm / 256) > maxLaunchSamples) {
            throw Declined("CUB's private histograms would pass its 32-bit indexes at this many bins");
        }
        if (spec.mayDiffer) {
            return;
        }
        if (encoding.isFloat() || std::fmod(m_high - m_low, m_bins) != 0) {
            throw Declined("CUB rounds differently near these edges, so its counts would not be exact");
        }
        if (!spec.nothingOutside && (m_low > 0 || m_high <= static_cast<double>(encoding.lastFinite))) {
            throw Declined("CUB drops samples outside the range, so below and above would not be counted");
        }
    }

    /// Each instance takes seconds to compile, so there are only those that benchmarks ask for.
    Call choose(const Encoding& encoding) const {
        const bool isUnsigned = encoding.flip == 0;
        if (m_channels == 1 && isUnsigned && encoding.bytes == 1) {
            return withCounters<std::uint8_t, int>();
        }
        if (m_channels == 1 && isUnsigned && encoding.bytes == 2) {
            return withCounters<std::uint16_t, int>();
        }
        if (m_channels == 1 && isUnsigned && encoding.bytes == 4) {
            return withCounters<std::uint32_t, long long>();
        }
        if (m_channels == 1 && encoding.isFloat() && encoding.bytes == 4 && !m_wide) {
            return &CubAccumulator::call<float, float, unsigned, 1>;
        }
        if ((m_channels == 3 || m_channels == 4) && isUnsigned && encoding.bytes == 1 && !m_wide) {
            return m_channels == 3 ? &CubAccumulator::call<std::uint8_t, int, unsigned, 3>
                                   : &CubAccumulator::call<std::uint8_t, int, unsigned, 4>;
        }
        throw Declined(
            "CUB is built here for u8, u16 and u32, and with 32-bit counters also for f32, RGB and RGBA bytes");
    }

    template <class Value, class Level>
    Call withCounters() const {
        return m_wide ? &CubAccumulator::call<Value, Level, Count, 1>
                      : &CubAccumulator::call<Value, Level, unsigned, 1>;
    }

    template <class Value, class Level, class Counter, int Channels>
    cudaError_t call(void* scratch, std::size_t& scratchBytes, const SampleRows& piece) {
#if CUB_VERSION >= 300000
        using Histograms = cuda::std::array<Counter*, Channels>;
        using Sizes = cuda::std::array<int, Channels>;
        using Levels = cuda::std::array<Level, Channels>;
#else
        using Histograms = Counter* [Channels];
        using Sizes = int[Channels];
        using Levels = Level[Channels];
#endif
        Histograms histograms;
        Sizes levels;
        Levels lows;
        Levels highs;
        for (int channel = 0; channel < Channels; ++channel) {
            histograms[channel] = reinterpret_cast<Counter*>(m_counters.get()) + std::size_t{m_bins} * channel;
            levels[channel] = static_cast<int>(m_bins) + 1;
            lows[channel] = static_cast<Level>(m_low);
            highs[channel] = static_cast<Level>(m_high);
        }
        const std::uint64_t stride = piece.rows == 1 ? piece.rowLength : piece.stride;
        // With 64-bit offsets CUB itself falls back to 32-bit ones where they are enough.
        return cub::DeviceHistogram::MultiHistogramEven<Channels, Channels>(
            scratch, scratchBytes, reinterpret_cast<const Value*>(piece.data), histograms, levels, lows, highs,
            static_cast<long long>(piece.rowLength / Channels), static_cast<long long>(piece.rows),
            stride * sizeof(Value), m_card.select());
    }

    void collect() {
        if (std::exchange(m_pending, false)) {
            m_wide ? collect<Count>() : collect<unsigned>();
        }
    }

    template <class Counter>
    void collect() {
        const std::vector<Counter> counters = m_card.downloaded<Counter>(m_counters, std::size_t{m_channels} * m_bins);
        m_totals.resize(slots());
        for (std::size_t i = 0; i < counters.size(); ++i) {
            m_totals[i + i / m_bins * OutsideSlots] += counters[i];
        }
    }

    Card& m_card;
    unsigned m_channels;
    unsigned m_bins;
    double m_low;
    double m_high;
    bool m_wide;
    Call m_call = nullptr;
    LaunchPlan m_plan;
    Buffer m_counters;
    Buffer m_scratch;
    std::size_t m_scratchBytes = 0;
    bool m_pending = false;
    std::vector<std::uint64_t> m_totals;
};

} // namespace warptally::kernels::native
