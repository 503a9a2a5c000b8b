// Wide samples are counted by slot: vector instructions find the slots of a block, and a scalar loop counts them.
#include "engine/cpu/run_counter.h"
#include "kernels/runtime/lookup_plan.h"

#include <atomic>
#include <memory>
#include <span>

namespace warptally {
namespace {

using kernels::Lookup;
using kernels::LookupKind;

struct SlotFinder {
    kernels::LookupPlan plan;
    const std::uint64_t* starts;
    Simd simd;
};

constexpr unsigned unsure = ~0U;
constexpr std::size_t blockSamples = 512;

/// Returns whether all are sure. The lookup is a copy, which the stores cannot be taken to change.
template <class Word, LookupKind Kind>
bool findQuickSlots(const Lookup lookup, const std::byte* data, std::span<unsigned> found) {
    unsigned allSure = 1;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const auto [slot, sure] = kernels::quickSlotOf<Kind>(lookup, wordAt<Word>(data, i));
        found[i] = sure != 0 ? slot : unsure;
        allSure &= sure;
    }
    return allSure != 0;
}

/// Larger tables crowd each other out of the cache, so there are several only where values repeat.
constexpr std::size_t fitsInCache = 2048;

template <class Word>
bool repeats(const SampleView& block) {
    std::size_t equal = 0;
    for (std::size_t i = 1; i < std::min<std::size_t>(block.width, 17); ++i) {
        equal += wordAt<Word>(block.data, i) == wordAt<Word>(block.data, i - 1) ? 1 : 0;
    }
    return equal > 3;
}

template <class Word, LookupKind Kind>
unsigned exactSlot(const SlotFinder& finder, const Lookup& lookup, Word bits) {
    const unsigned* const hints = finder.plan.hints.data();
    if constexpr (Kind == LookupKind::ByValue) {
        return bits < lookup.ownSlots ? bits : hints[bits - lookup.ownSlots];
    } else {
        return kernels::slotOf<Kind>(lookup, finder.starts, hints, bits);
    }
}

/// Adds `count` at `slotAt(i)` for each sample of a block. With `oneTable`, there is one channel.
template <class SlotAt>
void add(const RunCounter& layout, std::size_t samples, bool oneTable, std::uint32_t count, std::uint32_t* counters,
         SlotAt slotAt) {
    const std::size_t stride = oneTable ? 0 : layout.stride;
    const std::size_t end = layout.tables * stride;
    std::size_t done = 0;
    if ((layout.tables == 4 || oneTable) && !layout.shared) {
        for (; done + 4 <= samples; done += 4) {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < 4; ++i) {
                counters[i * stride + slotAt(done + i)] += count;
            }
        }
    }
    const bool shared = layout.shared;
    for (std::size_t table = 0; done < samples; ++done) {
        std::uint32_t& counter = counters[table + slotAt(done)];
        shared ? std::atomic_ref(counter).fetch_add(count, std::memory_order_relaxed) : counter += count;
        table = table + stride == end ? 0 : table + stride;
    }
}

template <class Word, LookupKind Kind>
void countSlots(const SlotFinder& finder, const RunCounter& layout, const SampleView& run, std::uint32_t count,
                std::uint32_t* counters) {
    const std::uint64_t blockPixels = divideUp(blockSamples, run.channels);
    thread_local std::vector<unsigned> kept;
    kept.resize(std::max<std::size_t>(kept.size(), blockPixels * run.channels));
    for (std::uint64_t first = 0; first < run.width; first += blockPixels) {
        const SampleView block = run.run(first, blockPixels);
        const std::span found(kept.data(), block.samples());
        // It holds copies, which the increments cannot be taken to change.
        const auto slotAt = [&finder, lookup = finder.plan.lookup, data = block.data](std::size_t i) {
            return exactSlot<Word, Kind>(finder, lookup, wordAt<Word>(data, i));
        };
        const bool oneTable = run.channels == 1 && layout.cells > fitsInCache && !repeats<Word>(block);
        if constexpr (Kind != LookupKind::ByValue && Kind != LookupKind::Search) {
            // SSE2 has neither the multiplication nor the comparisons that integer keys need.
            if (finder.simd != Simd::Portable || Kind == LookupKind::GuessF32) {
                bool allSure = false;
                withSimd(finder.simd,
                         [&] { allSure = findQuickSlots<Word, Kind>(finder.plan.lookup, block.data, found); });
                for (std::size_t i = 0; i < found.size() && !allSure; ++i) {
                    found[i] = found[i] != unsure ? found[i]
                                                  : kernels::carefulSlotOf<Kind>(finder.plan.lookup, nullptr, nullptr,
                                                                                 wordAt<Word>(block.data, i));
                }
                // The next block arrives while this one is counted.
                add(layout, found.size(), oneTable, count, counters,
                    [found, next = block.data + block.bytes()](std::size_t i) {
                        if (i % 4 == 0) {
                            __builtin_prefetch(next + i * sizeof(Word));
                        }
                        return found[i];
                    });
                continue;
            }
        }
        add(layout, found.size(), oneTable, count, counters, slotAt);
    }
}

auto countSlotsFor(const Lookup& lookup) {
    using enum LookupKind;
    return kernels::withWord(lookup.encoding.bytes, [&]<class Word>(Word) {
        if constexpr (sizeof(Word) == 1) {
            return &countSlots<Word, ByValue>;
        } else {
            if constexpr (sizeof(Word) == 4) {
                if (lookup.kind == GuessF32) {
                    return &countSlots<Word, GuessF32>;
                }
            }
            if (lookup.kind == Linear) {
                return &countSlots<Word, Linear>;
            }
            return lookup.kind == Search ? &countSlots<Word, Search> : &countSlots<Word, Guess>;
        }
    });
}

} // namespace

RunCounter slotCounter(const kernels::Thresholds& thresholds, unsigned channels, Simd simd) {
    constexpr std::size_t mostInFourTables = 1 << 17;
    constexpr std::size_t mostForEachThread = std::size_t{1} << 21;
    RunCounter layout;
    layout.cells = thresholds.slotCount();
    layout.stride = layout.cells + RunCounter::padding;
    layout.tables =
        channels * (layout.cells <= (channels == 1 ? mostInFourTables : fitsInCache) ? divideUp(4, channels) : 1);
    layout.shared = layout.cells * channels > mostForEachThread;

    const auto finder =
        std::make_shared<const SlotFinder>(SlotFinder{planLookup(thresholds, true), thresholds.starts.data(), simd});
    const auto countTimes = [layout, finder, loop = countSlotsFor(finder->plan.lookup)](
                                const SampleView& run, std::uint32_t times, std::uint32_t* counters) {
        loop(*finder, layout, run, times, counters);
    };
    RunCounter counter = layout;
    counter.count = [countTimes](const SampleView& run, std::uint32_t* counters) { countTimes(run, 1, counters); };
    counter.countEqual = [countTimes](const SampleView& run, std::uint32_t* counters) {
        countTimes(run.run(0, 1), static_cast<std::uint32_t>(run.width), counters);
    };
    return counter;
}

} // namespace warptally
