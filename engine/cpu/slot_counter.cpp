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

/// Has no branch, and so vectorises.
template <class Word, LookupKind Kind>
kernels::QuickSlot quickSlotOf(const Lookup& lookup, Word bits) {
    using Key = kernels::KeyFor<Word>;
    if constexpr (Kind == LookupKind::Linear) {
        return {kernels::slotOf<Kind>(lookup, nullptr, nullptr, bits), 1};
    } else if constexpr (Kind == LookupKind::GuessF32) {
        return kernels::quickSlot(lookup, kernels::bitCast<float>(bits));
    } else {
        const Key key = lookup.encoding.keyOf(bits);
        const kernels::QuickSlot inside = kernels::quickBin(lookup, kernels::positionOf(lookup, bits, key));
        const bool under = key < static_cast<Key>(lookup.first);
        const bool over = key > static_cast<Key>(lookup.last);
        const bool finite = key - static_cast<Key>(lookup.encoding.firstFinite) <=
                            static_cast<Key>(lookup.encoding.lastFinite - lookup.encoding.firstFinite);
        const unsigned notUnder = over ? lookup.overLast : inside.slot;
        return {under ? lookup.underFirst : notUnder,
                (finite ? 1U : 0) & (inside.sure | (under ? 1U : 0) | (over ? 1U : 0))};
    }
}

constexpr unsigned unsure = ~0U;
constexpr std::size_t blockSamples = 512;

/// Returns whether all are sure. The lookup is a copy, which the stores cannot be taken to change.
template <class Word, LookupKind Kind>
bool findQuickSlots(const Lookup lookup, const std::byte* data, std::span<unsigned> found) {
    unsigned allSure = 1;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const auto [slot, sure] = quickSlotOf<Word, Kind>(lookup, wordAt<Word>(data, i));
        found[i] = sure != 0 ? slot : unsure;
        allSure &= sure;
    }
    return allSure != 0;
}

template <class Word, LookupKind Kind>
void findSlots(const SlotFinder& finder, const std::byte* data, std::span<unsigned> found) {
    const Lookup& lookup = finder.plan.lookup;
    const unsigned* const hints = finder.plan.hints.data();

    bool allSure = false;
    if constexpr (Kind == LookupKind::ByValue || Kind == LookupKind::Search) {
        std::ranges::fill(found, unsure);
    } else {

        withSimd(finder.simd, [&] { allSure = findQuickSlots<Word, Kind>(lookup, data, found); });
    }
    for (std::size_t i = 0; i < found.size() && !allSure; ++i) {
        if (found[i] != unsure) {
            continue;
        }
        const Word bits = wordAt<Word>(data, i);
        if constexpr (Kind == LookupKind::ByValue) {
            found[i] = bits < lookup.ownSlots ? bits : hints[bits - lookup.ownSlots];
        } else {
            found[i] = kernels::slotOf<Kind>(lookup, finder.starts, hints, bits);
        }
    }
}

auto findSlotsFor(const Lookup& lookup) {
    using enum LookupKind;
    return kernels::withWord(lookup.encoding.bytes, [&]<class Word>(Word) {
        if constexpr (sizeof(Word) == 1) {
            return &findSlots<Word, ByValue>;
        } else {
            if constexpr (sizeof(Word) == 4) {
                if (lookup.kind == GuessF32) {
                    return &findSlots<Word, GuessF32>;
                }
            }
            if (lookup.kind == Linear) {
                return &findSlots<Word, Linear>;
            }
            return lookup.kind == Guess ? &findSlots<Word, Guess> : &findSlots<Word, Search>;
        }
    });
}

/// Adds `count` for each of `found`, whose first goes to the first table.
void add(const RunCounter& layout, std::span<const unsigned> found, std::uint32_t count, std::uint32_t* counters) {
    const std::size_t stride = layout.stride;
    const std::size_t end = layout.tables * stride;
    std::size_t done = 0;
    if (layout.tables == 4 && !layout.shared) {
        for (; done + 4 <= found.size(); done += 4) {
            for (std::size_t i = 0; i < 4; ++i) {
                counters[i * stride + found[done + i]] += count;
            }
        }
    }
    const auto addRest = [&](auto addTo) {
        for (std::size_t table = 0; const unsigned slot : found.subspan(done)) {
            addTo(counters[table + slot]);
            table = table + stride == end ? 0 : table + stride;
        }
    };
    if (layout.shared) {
        addRest(
            [count](std::uint32_t& counter) { std::atomic_ref(counter).fetch_add(count, std::memory_order_relaxed); });
    } else {
        addRest([count](std::uint32_t& counter) { counter += count; });
    }
}

} // namespace

RunCounter slotCounter(const kernels::Thresholds& thresholds, unsigned channels, Simd simd) {
    constexpr std::size_t fitsInCache = 2048;
    constexpr std::size_t mostForEachThread = std::size_t{1} << 21;
    RunCounter layout;
    layout.cells = thresholds.slotCount();
    layout.stride = layout.cells + RunCounter::padding;
    layout.tables = channels * (layout.cells <= fitsInCache ? divideUp(4, channels) : 1);
    layout.shared = layout.cells * channels > mostForEachThread;

    const auto finder =
        std::make_shared<const SlotFinder>(SlotFinder{planLookup(thresholds, true), thresholds.starts.data(), simd});
    const auto countTimes = [layout, finder, find = findSlotsFor(finder->plan.lookup)](
                                const SampleView& run, std::uint32_t times, std::uint32_t* counters) {
        const std::uint64_t blockPixels = divideUp(blockSamples, run.channels);
        thread_local std::vector<unsigned> block;
        block.resize(std::max<std::size_t>(block.size(), blockPixels * run.channels));
        for (std::uint64_t first = 0; first < run.width; first += blockPixels) {
            const SampleView part = run.run(first, blockPixels);
            const std::span found(block.data(), part.samples());
            find(*finder, part.data, found);
            add(layout, found, times, counters);
        }
    };
    RunCounter counter = layout;
    counter.count = [countTimes](const SampleView& run, std::uint32_t* counters) { countTimes(run, 1, counters); };
    counter.countEqual = [countTimes](const SampleView& run, std::uint32_t* counters) {
        countTimes(run.run(0, 1), static_cast<std::uint32_t>(run.width), counters);
    };
    return counter;
}

} // namespace warptally
