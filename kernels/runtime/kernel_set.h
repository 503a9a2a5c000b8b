// Everything that can run on a device. It is built twice from the same sources: for the card and for the emulator.
#pragma once

#include "kernels/device/synthetic_recipe.h"
#include "kernels/runtime/cost.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/lookup_plan.h"
#include "kernels/runtime/method_info.h"
#include "kernels/runtime/occupancy.h"
#include "kernels/runtime/sample_rows.h"
#include "kernels/runtime/statistics.h"
#include "kernels/runtime/thresholds.h"

namespace warptally::kernels {

/// What a method is asked to count.
struct CountSpec {
    Thresholds thresholds;
    unsigned channels = 1;
    std::uint64_t samplesAtOnce = 0; ///< The usual size of an `add`. It sizes the grid, and limits nothing.
    Settings settings;
    bool nothingOutside = false; ///< The caller knows that every sample is in range and below the last edge.
    bool mayDiffer = false;      ///< A peer that is being timed may follow its own counting rule.
    mutable std::optional<LookupPlan> planned = {};

    /// That of `planLookup`. With many bins it takes long to find, so it is kept.
    const LookupPlan& lookup() const { return planned ? *planned : planned.emplace(planLookup(thresholds)); }
    /// Of a private histogram for all channels, with a lookup of that kind.
    std::uint64_t cells(const Lookup& with) const {
        const unsigned outside = thresholds.encoding.isFloat() ? OutsideSlots : Above + 1;
        const unsigned byValue = with.values + with.values / 256 * with.padding;
        return std::uint64_t{with.kind == LookupKind::ByValue ? byValue : thresholds.bins + outside} * channels;
    }
};

/// One count's counters on a device.
class Accumulator {
public:
    virtual ~Accumulator() = default;
    /// Its grid is zero for a library that launches by itself.
    virtual const LaunchPlan& plan() const = 0;
    virtual void reset() = 0;
    virtual void add(const SampleRows& samples) = 0;
    /// The slots of each channel in turn.
    virtual std::vector<std::uint64_t> read() = 0;
    /// From now on, counts into the caller's device memory, which is laid out as `read` answers and keeps its content.
    /// `reset` and `add` then only queue work that is the same each time, so a CUDA graph may replay it.
    virtual void useCounters(std::uint64_t* /*slots*/) { throw Declined("it keeps counters of its own"); }
};

struct KernelMethod {
    MethodInfo info;
    /// Throws Declined where the method cannot serve the count. The accumulator needs a `reset` before its first use.
    std::unique_ptr<Accumulator> (*start)(Device&, const CountSpec&);
    /// Nothing where it cannot serve the count. `auto` picks among the methods that have this.
    std::optional<Estimate> (*estimate)(const DeviceProperties&, const CountSpec&) = nullptr;
};

/// Those of one channel from `first` to `last`.
struct WantedKeys {
    std::uint64_t first;
    std::uint64_t last;
    unsigned channel;
};

struct KernelSet {
    std::vector<KernelMethod> methods;
    /// These two take at most `maxLaunchSamples` samples, and answer for each channel.
    std::vector<Extremes> (*findExtremes)(Device&, const SampleRows&, const Encoding&, Skipped, Buffer& scratch);
    std::vector<Deviations> (*sumDeviations)(Device&, const SampleRows&, const Encoding&, Skipped,
                                             const std::vector<Pivot>&, Buffer& scratch);
    void (*generate)(Device&, const Recipe&, std::uint64_t first, std::uint64_t count, std::byte* target);
    /// The read ceiling: an accumulator that reads its input and counts nothing.
    std::unique_ptr<Accumulator> (*startReading)(Device&, const CountSpec&);
    /// Reads a buffer several times the size of L2, which leaves nothing else there.
    void (*flushCache)(Device&, std::byte* buffer, std::size_t bytes);
    /// The highest of some 64-bit counts in device memory, and the first bin that has it.
    Located (*findTallest)(Device&, const std::byte* counts, unsigned bins);
    /// For each tile of one row of samples, how many of its pixels have any of the keys.
    std::vector<unsigned> (*countMatches)(Device&, const SampleRows&, const Encoding&, const std::vector<WantedKeys>&,
                                          unsigned tilePixels);
};

namespace native {
const KernelSet& kernelSet();
}
namespace emulated {
const KernelSet& kernelSet();
}

} // namespace warptally::kernels
