#include "engine/run/auto_method.h"

#include "engine/gpu/gpu_methods.h"
#include "engine/run/registry.h"

namespace warptally {
namespace {

class AutoMethod final : public Method {
public:
    AutoMethod()
        : Method({"auto", "Picks a method from the type, the bins, the size and the device."}, RunsOn::Either) {}

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const override {
        if (device != nullptr) {
            return startQuickest(spec, *device);
        }
        std::unique_ptr<Accumulator> accumulator = methodNamed("cpu").start(spec, device);
        accumulator->setReason("No GPU is in use.");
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
