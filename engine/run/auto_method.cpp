#include "engine/run/auto_method.h"

#include "engine/run/registry.h"

namespace warptally {
namespace {

struct Choice {
    const char* method;
    const char* reason;
};

/// The crossovers were measured on an H100, with the preset `bins`.
Choice choose(const CountSpec& spec, const Device* device) {
    if (device == nullptr) {
        return {"cpu", "No GPU is in use."};
    }
    const std::uint64_t room = device->properties().sharedPerBlock;
    const std::uint64_t outside = isFloat(spec.type) ? kernels::OutsideSlots : kernels::Above + 1;
    const std::uint64_t cells = (bytesOf(spec.type) == 1 ? 256 : spec.bins.size() + outside) * spec.channels;
    const auto slicesFor = [&](std::uint64_t counters) { return methodNamed("packed").info().passes(counters, room); };
    const bool costlyLookup = bytesOf(spec.type) == 2 && (isFloat(spec.type) || spec.bins.spacing() != Spacing::Even);
    if (costlyLookup && spec.samplesAtOnce >= 1 << 23 && slicesFor(std::uint64_t{65536} * spec.channels) == 1) {
        return {"packed", "Counting every 16-bit value is quicker than finding each sample's bin."};
    }
    // From here on, merging with an atomic a bin costs `lanes` more than narrow counters cost `packed`.
    const bool valuesAreBins =
        spec.type == SampleType::U32 && spec.bins.low() == 0 && spec.bins.high() == spec.bins.size();
    if (cells > 24576 && spec.channels == 1 && (valuesAreBins || bytesOf(spec.type) == 2) && slicesFor(65536) == 1 &&
        cells * sizeof(std::uint32_t) <= room) {
        return {"packed", "With this many bins, its merge is the quicker."};
    }
    if (cells * sizeof(std::uint32_t) <= room) {
        return {"lanes", "The counters fit in shared memory."};
    }
    // Each slice does the work of a whole pass. Sorting costs about three, and more where samples are narrower.
    const std::uint64_t mostSlices = bytesOf(spec.type) <= 2 ? 4 : 3;
    if (slicesFor(cells) <= mostSlices) {
        return {"packed", "Only 16-bit counters fit in shared memory, whole or in a few slices."};
    }
    if (spec.samplesAtOnce >= cells / 4 && methodNamed("partitioned").info().passes(cells, room) != 0) {
        return {"partitioned", "The counters fit in shared memory only a bucket at a time."};
    }
    return {"aggregated", "There are too many counters for the samples to be worth sorting."};
}

class AutoMethod final : public Method {
public:
    AutoMethod()
        : Method({"auto", "Picks a method from the type, the bins, the size and the device."}, RunsOn::Either) {}

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const override {
        const Choice choice = choose(spec, device);
        std::unique_ptr<Accumulator> accumulator = methodNamed(choice.method).start(spec, device);
        accumulator->setReason(choice.reason);
        return accumulator;
    }
};

} // namespace

std::unique_ptr<Method> autoMethod() {
    return std::make_unique<AutoMethod>();
}

bool worthStartingGpu(SampleType type, std::uint64_t samples, unsigned cores) {
    // Reading costs the same either way. What the card saves is the CPU's counting, and for wide types its summary.
    // These are round estimates: near the crossover, either choice takes about as long.
    constexpr double startSeconds = 0.4;
    constexpr double busBytesPerSecond = 25e9;
    const double samplesPerCoreSecond = isNarrow(type) ? 2e9 : 0.4e9;
    const auto amount = static_cast<double>(samples);
    return amount / (samplesPerCoreSecond * cores) > startSeconds + amount * bytesOf(type) / busBytesPerSecond;
}

} // namespace warptally
