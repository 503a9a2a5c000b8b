// What every method shares on the host: the bin tables, the 64-bit counters and the choice of template instance.
#pragma once

#include "kernels/device/bins.cuh"
#include "kernels/device/late_reset.cuh"
#include "kernels/device/samples.cuh"
#include "kernels/runtime/kernel_set.h"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/lookup_plan.h"

#include <functional>

namespace warptally::kernels::WARPTALLY_BUILD {

/// The cap keeps the indexes of a grid-stride loop within 32 bits.
inline Parameter gridParameter() {
    return {"grid", "Blocks in the grid", 1, 65535};
}

inline Parameter blockParameter() {
    return {"block", "Threads in a block", warpLanes, maxBlockThreads, warpLanes};
}

inline std::string copiesText(unsigned copies) {
    return copies == 1 ? "1 copy" : std::to_string(copies) + " copies";
}

/// The launch that a method would like. The user's `grid` and `block` override it.
struct LaunchWish {
    unsigned threads = maxBlockThreads;
    std::size_t sharedBytes = 0;
    std::uint64_t samplesPerThread = 1; ///< The grid shrinks so that each thread has at least this much to do.
    unsigned mostBlocks = 0;            ///< Zero fills the device.
    unsigned gridMultiple = 1;
    std::string detail = {};
};

class KernelAccumulator final : public Accumulator {
public:
    using Launcher = std::function<void(const Samples&)>;
    /// A method's host side: plans its launch, and returns what counts one piece of input.
    using Prepare = Launcher (*)(KernelAccumulator&);

    KernelAccumulator(Device& device, const CountSpec& spec, Prepare prepare, const LookupPlan& lookup);

    const LaunchPlan& plan() const override { return m_plan; }
    void reset() override;
    void add(const SampleRows& samples) override;
    std::vector<std::uint64_t> read() override;
    void useCounters(std::uint64_t* slots) override;

    Device& device() const { return m_device; }
    const Bins& bins() const { return m_bins; }
    const Counts& counts() const { return m_counts; }
    unsigned setting(const std::string& name, unsigned fallback) const { return settingOr(m_settings, name, fallback); }
    std::uint64_t samplesAtOnce() const { return m_samplesAtOnce; }
    unsigned samplesPerVector() const { return vectorBytes / m_bins.lookup.encoding.bytes; }

    /// Declines the count where it has more than `most` of something.
    static void requireAtMost(unsigned most, const std::string& things, std::uint64_t asked);
    /// For counters too narrow for a launch of the usual size.
    void limitLaunches(std::uint64_t samples) { m_launchSamples = lesser(m_launchSamples, samples); }

    /// Leaves `reset` to the kernel, which must then be given `takeReset` at each launch, unless the
    /// result has more than `mostSlots`.
    void resetInKernel(unsigned mostSlots);
    LateReset takeReset();

    template <class F>
    bool fits() const {
        return sizeof(typename F::Word) == m_bins.lookup.encoding.bytes && F::kind == m_bins.lookup.kind &&
               (F::channels == 0 || F::channels == m_bins.channels);
    }

    /// Calls `instance` with the SampleTraits of this count. Every instance of a kernel has the same signature. A tuned
    /// kernel names `More` formats, which are tried first; each costs compile time.
    template <class First, class... More, class Instance>
    auto pick(Instance instance) const {
        return fits<First>() ? instance(First{}) : pick<More...>(instance);
    }

    template <class... None, class Instance>
    requires(sizeof...(None) == 0) auto pick(Instance instance) const {
        using enum LookupKind;
        const LookupKind kind = m_bins.lookup.kind;
        const unsigned channels = m_bins.channels;
        switch (m_bins.lookup.encoding.bytes) {
        case 1:
            if (kind == ByValue) {
                return channels == 1 ? instance(SampleTraits<std::uint8_t, ByValue, 1>{})
                                     : instance(SampleTraits<std::uint8_t, ByValue>{});
            }
            return kind == Linear ? instance(SampleTraits<std::uint8_t, Linear>{})
                                  : instance(SampleTraits<std::uint8_t, Search>{});
        case 2:
            if (kind == Linear) {
                return channels == 1 ? instance(SampleTraits<std::uint16_t, Linear, 1>{})
                                     : instance(SampleTraits<std::uint16_t, Linear>{});
            }
            return guessOrSearch<std::uint16_t>(instance);
        case 4:
            return kind == Linear ? instance(SampleTraits<std::uint32_t, Linear>{})
                                  : guessOrSearch<std::uint32_t>(instance);
        default:
            return kind == Linear ? instance(SampleTraits<std::uint64_t, Linear>{})
                                  : guessOrSearch<std::uint64_t>(instance);
        }
    }

    /// Plans the method's main kernel.
    template <class Kernel>
    const LaunchPlan& plan(Kernel kernel, const LaunchWish& wish) {
        const unsigned threads = setting("block", wish.threads);

        const std::uint64_t useful =
            divideUp(greater<std::uint64_t>(m_samplesAtOnce, 1), threads * wish.samplesPerThread);
        m_plan = planFor(m_device, kernel, {threads, wish.sharedBytes}, useful);
        const auto fixed = static_cast<unsigned>(lesser<std::uint64_t>(wish.mostBlocks, useful));
        m_plan.grid = setting("grid", fixed == 0 ? m_plan.grid : fixed);
        m_plan.grid = greater(m_plan.grid / wish.gridMultiple, 1U) * wish.gridMultiple;
        m_plan.detail = wish.detail;
        return m_plan;
    }

    /// For a method of one kernel, which takes the samples, the bins, the counts and then `more`.
    template <class Kernel, class... More>
    Launcher launcher(Kernel kernel, const LaunchWish& wish, More... more) {
        plan(kernel, wish);
        return [=, this](const Samples& in) { launch(m_device, kernel, m_plan, in, m_bins, m_counts, more...); };
    }

    /// Device memory that lives as long as this accumulator.
    template <class T>
    Span<T> scratch(std::size_t count) {
        return spanOf<T>(m_buffers.emplace_back(m_device.allocate(count * sizeof(T))).get(), count);
    }

    template <class T>
    Span<T> zeroed(std::size_t count) {
        const Span<T> memory = scratch<T>(count);
        m_device.zero(memory.data, count * sizeof(T));
        return memory;
    }

private:
    template <class Word, class Instance>
    auto guessOrSearch(Instance instance) const {
        return m_bins.lookup.kind == LookupKind::Search ? instance(SampleTraits<Word, LookupKind::Search>{})
                                                        : instance(SampleTraits<Word, LookupKind::Guess>{});
    }

    template <class T>
    Span<const T> keep(const std::vector<T>& values);

    Device& m_device;
    Settings m_settings;
    std::uint64_t m_samplesAtOnce;
    std::uint64_t m_launchSamples = maxLaunchSamples;
    std::vector<Buffer> m_buffers;
    Bins m_bins;
    Counts m_counts;
    LateReset m_lateReset;
    bool m_resetOwed = false;
    LaunchPlan m_plan;
    Launcher m_launcher;
};

/// For methods in which a cell must be its slot.
inline LookupPlan lookupOfSlots(const CountSpec& spec, const DeviceProperties& /*device*/) {
    return spec.lookup();
}

template <KernelAccumulator::Prepare Prepare, auto PlanLookup = lookupOfSlots>
std::unique_ptr<Accumulator> startWith(Device& device, const CountSpec& spec) {
    return std::make_unique<KernelAccumulator>(device, spec, Prepare, PlanLookup(spec, device.properties()));
}

} // namespace warptally::kernels::WARPTALLY_BUILD
