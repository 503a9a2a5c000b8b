// Reference: the counting rule, written down. Every other method is tested against it, so it shares nothing with them:
// no keys, no thresholds, no tables.
#include "engine/cpu/cpu_methods.h"

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

std::size_t slotOf(Value x, const BinSpec& bins) {
    if (std::isnan(x)) {
        return bins.size() + kernels::NotANumber;
    }
    if (std::isinf(x)) {
        return bins.size() + (x > 0 ? kernels::PlusInfinity : kernels::MinusInfinity);
    }
    if (x < bins.low()) {
        return bins.size() + kernels::Below;
    }
    if (x > bins.high() || (x == bins.high() && bins.upperEnd() == UpperEnd::Open)) {
        return bins.size() + kernels::Above;
    }
    const std::span<const double> lowerEdges = bins.edges().first(bins.size());
    return std::upper_bound(lowerEdges.begin(), lowerEdges.end(), x) - lowerEdges.begin() - 1;
}

class ReferenceAccumulator final : public Accumulator {
public:
    explicit ReferenceAccumulator(const CountSpec& spec)
        : Accumulator({.method = "reference", .cpuThreads = 1}), m_histogram(spec.bins, spec.channels) {}

    void reset() override { m_histogram = Histogram(m_histogram.bins(), m_histogram.channels()); }

    void accumulate(const SampleView& chunk) override {
        for (std::uint64_t row = 0; row < chunk.rows; ++row) {
            for (std::uint64_t i = 0; i < chunk.width * chunk.channels; ++i) {
                const Value x = valueAt(chunk.type, chunk.data + row * chunk.stride + i * bytesOf(chunk.type));
                ++m_histogram.counters(i % chunk.channels)[slotOf(x, m_histogram.bins())];
            }
        }
    }

    Histogram read() override { return m_histogram; }

private:
    Histogram m_histogram;
};

} // namespace

std::unique_ptr<Method> referenceMethod() {
    return std::make_unique<HostMethod<ReferenceAccumulator>>(
        MethodInfo{"reference", "The plainest loop that follows the counting rule."});
}

} // namespace warptally
