// Plain: the loop that anyone would write, on one thread with one table. It is what `cpu` is measured against.
#include "engine/cpu/by_value.h"
#include "engine/cpu/cpu_methods.h"
#include "kernels/runtime/lookup_plan.h"

namespace warptally {
namespace {

using kernels::LookupKind;

template <class Word, class CellOf>
void countPlainly(const SampleView& run, std::size_t cells, std::uint64_t* counters, CellOf cellOf) {
    const std::byte* const data = run.data;
    const std::size_t channels = run.channels;
    const std::size_t pixels = run.width;
    if (channels == 1) {
        for (std::size_t i = 0; i < pixels; ++i) {
            ++counters[cellOf(wordAt<Word>(data, i))];
        }
        return;
    }
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            ++counters[channel * cells + cellOf(wordAt<Word>(data, pixel * channels + channel))];
        }
    }
}

class PlainAccumulator final : public Accumulator {
public:
    explicit PlainAccumulator(const CountSpec& spec)
        : Accumulator({.method = "plain", .cpuThreads = 1}), m_empty(spec.bins, spec.channels),
          m_thresholds(spec.bins.thresholdsFor(spec.type)), m_plan(planLookup(m_thresholds, true)),
          m_byValue(bytesOf(spec.type) == 1 || (isNarrow(spec.type) && spec.channels <= 4)),
          m_cells(m_byValue ? std::size_t{1} << 8 * bytesOf(spec.type) : m_thresholds.slotCount()),
          m_counters(m_cells * spec.channels) {}

    void reset() override { std::ranges::fill(m_counters, 0); }

    void accumulate(const SampleView& chunk) override {
        chunk.forEachRun(0, chunk.pixels(), [this](const SampleView& run) {
            kernels::withWord(bytesOf(run.type), [&, this]<class Word>(Word) { count<Word>(run); });
        });
    }

    Histogram read() override {
        Histogram histogram = m_empty;
        for (unsigned channel = 0; channel < histogram.channels(); ++channel) {
            const std::span counts = std::span(m_counters).subspan(channel * m_cells, m_cells);
            if (m_byValue) {
                addByValue(m_thresholds, counts, histogram.counters(channel));
            } else {
                std::ranges::copy(counts, histogram.counters(channel).begin());
            }
        }
        return histogram;
    }

private:
    template <class Word>
    void count(const SampleView& run) {
        if (m_byValue) {
            countPlainly<Word>(run, m_cells, m_counters.data(), [](Word bits) { return bits; });
        } else if (m_plan.lookup.kind == LookupKind::Linear) {
            countBySlot<Word, LookupKind::Linear>(run);
        } else if (m_plan.lookup.kind == LookupKind::Search) {
            countBySlot<Word, LookupKind::Search>(run);
        } else {
            countBySlot<Word, LookupKind::Guess>(run);
        }
    }

    template <class Word, LookupKind Kind>
    void countBySlot(const SampleView& run) {
        countPlainly<Word>(run, m_cells, m_counters.data(),
                           [lookup = m_plan.lookup, starts = m_thresholds.starts.data(), hints = m_plan.hints.data()](
                               Word bits) { return kernels::slotOf<Kind>(lookup, starts, hints, bits); });
    }

    Histogram m_empty;
    kernels::Thresholds m_thresholds;
    kernels::LookupPlan m_plan;
    bool m_byValue;
    std::size_t m_cells;
    std::vector<std::uint64_t> m_counters;
};

} // namespace

std::unique_ptr<Method> plainMethod() {
    return std::make_unique<HostMethod<PlainAccumulator>>(
        MethodInfo{"plain", "The loop that anyone would write: one thread, one table."});
}

} // namespace warptally
