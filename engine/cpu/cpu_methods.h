#pragma once

#include "engine/core/bin_options.h"
#include "engine/core/method.h"

namespace warptally {

/// A method that counts on the CPU, with an accumulator that is constructed from a CountSpec.
template <class HostAccumulator>
class HostMethod final : public Method {
public:
    explicit HostMethod(MethodInfo info) : Method(std::move(info), RunsOn::Cpu) {}

private:
    std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* /*device*/) const override {
        return std::make_unique<HostAccumulator>(spec);
    }
};

std::unique_ptr<Method> referenceMethod();
std::unique_ptr<Method> plainMethod();
std::unique_ptr<Method> cpuMethod();
std::unique_ptr<Summarizer> cpuSummarizer();

// For samples that are all in host memory at once.
/// Looks at them only where the bins depend on their extremes. Throws UsageError.
BinSpec chooseBinsFor(const SampleView& samples, const BinOptions& options);
Histogram countOnCpu(const SampleView& samples, const BinSpec& bins);

} // namespace warptally
