#include "engine/run/auto_method.h"

#include "engine/run/catalog.h"

namespace warptally {
namespace {

struct Choice {
    const char* method;
    const char* reason;
};

Choice choose(const Job& job, const Device* device) {
    if (device == nullptr) {
        return {"cpu", "No GPU is in use."};
    }
    const std::uint64_t cells = bytesOf(job.type) == 1 ? 256 : job.bins.size() + kernels::OutsideSlots;
    if (cells * job.channels * sizeof(std::uint32_t) <= device->properties().sharedPerBlock) {
        return {"lanes", "The counters fit in shared memory."};
    }
    // Each slice reads the data again. On an H100, global atomics on uniform data take as long as about six passes.
    constexpr std::uint64_t mostSlices = 6;
    if (cells * job.channels * sizeof(std::uint16_t) <= mostSlices * device->properties().sharedPerBlock) {
        return {"packed", "Only 16-bit counters fit in shared memory, whole or in a few slices."};
    }
    return {"aggregated", "The counters do not fit in shared memory."};
}

class AutoMethod final : public Method {
public:
    AutoMethod()
        : Method({"auto", "Picks a method from the type, the bins, the size and the device."}, RunsOn::Either) {}

private:
    std::unique_ptr<Workspace> makeWorkspace(const Job& job, Device* device) const override {
        const Choice choice = choose(job, device);
        std::unique_ptr<Workspace> workspace = methodNamed(choice.method).start(job, device);
        workspace->setReason(choice.reason);
        return workspace;
    }
};

} // namespace

std::unique_ptr<Method> autoMethod() {
    return std::make_unique<AutoMethod>();
}

bool worthStartingGpu(SampleType type, std::uint64_t samples, unsigned cores) {
    // Reading costs the same either way. What the card saves is the CPU's counting, and for wide types its summary.
    // These are round estimates: near the crossover, either choice takes about as long.
    constexpr double startSeconds = 0.6;
    constexpr double busBytesPerSecond = 25e9;
    const double samplesPerCoreSecond = isNarrow(type) ? 2e9 : 0.2e9;
    const auto amount = static_cast<double>(samples);
    return amount / (samplesPerCoreSecond * cores) > startSeconds + amount * bytesOf(type) / busBytesPerSecond;
}

} // namespace warptally
