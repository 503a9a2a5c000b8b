#include "engine/cpu/run_counter.h"

#include "kernels/runtime/lookup_plan.h"

#include <atomic>
#include <cstring>

namespace warptally {
namespace {

using kernels::LookupKind;

/// Keeps equal cells of neighbouring tables out of each other's cache sets.
constexpr std::size_t padding = 16;

template <class Word>
Word wordAt(const std::byte* data, std::size_t index) {
    Word word;
    std::memcpy(&word, data + index * sizeof word, sizeof word);
    return word;
}

template <class Word, std::size_t Tables>
void countValues(const SampleView& run, std::uint32_t* counters) {
    constexpr std::size_t stride = (std::size_t{1} << 8 * sizeof(Word)) + padding;
    constexpr std::size_t perLoad = 4 / sizeof(Word);
    constexpr std::size_t perTurn = Tables * perLoad;
    const std::byte* const data = run.data;
    const std::size_t samples = run.samples();
    std::size_t done = 0;
    for (; done + perTurn <= samples; done += perTurn) {
#pragma GCC unroll 16
        for (std::size_t load = 0; load < Tables; ++load) {
            const auto words = wordAt<std::uint32_t>(data + done * sizeof(Word), load);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < perLoad; ++i) {
                ++counters[(load * perLoad + i) % Tables * stride + static_cast<Word>(words >> 8 * sizeof(Word) * i)];
            }
        }
    }
    for (; done < samples; ++done) {
        ++counters[done % Tables * stride + wordAt<Word>(data, done)];
    }
}

template <class Word, std::size_t Tables>
RunCounter byValue() {
    constexpr std::size_t values = std::size_t{1} << 8 * sizeof(Word);
    return {Tables, values, values + padding, true, false, countValues<Word, Tables>};
}

template <class Word, LookupKind Kind>
void countSlots(const SampleView& run, std::uint32_t* counters, const RunCounter& layout,
                const kernels::LookupPlan& plan, const std::uint64_t* starts) {
    // Local copies, which the increments cannot be taken to change.
    const kernels::Lookup lookup = plan.lookup;
    const unsigned* const hints = plan.hints.data();
    const std::byte* const data = run.data;
    const std::size_t stride = layout.stride;
    const std::size_t end = layout.tables * stride;
    const bool shared = layout.shared;
    std::size_t table = 0;
    for (std::size_t i = 0, samples = run.samples(); i < samples; ++i) {
        const Word bits = wordAt<Word>(data, i);
        std::size_t slot = 0;
        if constexpr (Kind == LookupKind::ByValue) {
            slot = hints == nullptr ? bits : hints[bits];
        } else {
            slot = kernels::slotOf<Kind>(lookup, starts, hints, bits);
        }
        if (shared) {
            std::atomic_ref(counters[table + slot]).fetch_add(1, std::memory_order_relaxed);
        } else {
            ++counters[table + slot];
        }
        table = table + stride == end ? 0 : table + stride;
    }
}

RunCounter byLookup(const kernels::Thresholds& thresholds, unsigned channels) {
    constexpr std::size_t fitsInCache = 2048;
    constexpr std::size_t mostForEachThread = std::size_t{1} << 21;
    RunCounter layout;
    layout.cells = thresholds.slotCount();
    layout.stride = layout.cells + padding;
    layout.tables = channels * (layout.cells <= fitsInCache ? divideUp(4, channels) : 1);
    layout.shared = layout.cells * channels > mostForEachThread;

    kernels::LookupPlan plan = kernels::planLookup(thresholds, true);
    const auto loop = kernels::withWord(thresholds.encoding.bytes, [&]<class Word>(Word) {
        if constexpr (sizeof(Word) == 1) {
            return &countSlots<Word, LookupKind::ByValue>;
        } else if (plan.lookup.kind == LookupKind::Linear) {
            return &countSlots<Word, LookupKind::Linear>;
        } else {
            return plan.lookup.kind == LookupKind::Guess ? &countSlots<Word, LookupKind::Guess>
                                                         : &countSlots<Word, LookupKind::Search>;
        }
    });
    RunCounter counter = layout;
    counter.count = [loop, layout, plan = std::move(plan), &thresholds](const SampleView& run,
                                                                        std::uint32_t* counters) {
        loop(run, counters, layout, plan, thresholds.starts.data());
    };
    return counter;
}

} // namespace

RunCounter runCounterFor(const kernels::Thresholds& thresholds, unsigned channels) {
    if (thresholds.encoding.bytes == 1 && channels <= 4) {
        return channels == 3 ? byValue<std::uint8_t, 9>() : byValue<std::uint8_t, 8>();
    }
    if (thresholds.encoding.bytes == 2 && channels <= 4) {
        if (channels <= 2) {
            return byValue<std::uint16_t, 2>();
        }
        return channels == 3 ? byValue<std::uint16_t, 3>() : byValue<std::uint16_t, 4>();
    }
    return byLookup(thresholds, channels);
}

} // namespace warptally
