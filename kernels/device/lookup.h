// From a sample to its slot, exactly, on the host and on the device. `planLookup` picks the cheapest kind that it can
// prove right for the thresholds at hand.
#pragma once

#include "kernels/runtime/thresholds.h"

#include <cmath>

namespace warptally::kernels {

enum class LookupKind {
    ByValue,  ///< Count the values themselves, and find their slots when the counts are merged.
    Linear,   ///< Integers: one fixed-point multiplication.
    Guess,    ///< An f32 multiplication, and one threshold where the result is within rounding of an edge.
    Search,   ///< Any edges: a table gives a nearby bin, and a short binary search the right one.
    GuessF32, ///< Guess, for f32 samples, which mostly need no key. Where this is planned, Guess is right too.
};

/// The constants of a lookup. Its two tables stay apart, because host and device reach memory differently.
struct Lookup {
    LookupKind kind = LookupKind::Search;
    Encoding encoding;
    std::uint64_t first = 1;
    std::uint64_t last = 0;
    unsigned bins = 0;
    unsigned lastBin = 0; ///< The bin that holds `last`.
    unsigned underFirst = 0;
    unsigned overLast = 0;

    unsigned values = 0;   ///< ByValue: how many are told apart. The last stands for all above it too.
    unsigned ownSlots = 0; ///< ByValue: values below this are their own slots.

    std::uint32_t multiplier = 0; ///< Linear.
    std::uint64_t addend = 0;     ///< Linear.

    unsigned shift = 0;       ///< Guess and Search: the low bits that are dropped from a key's distance to `first`.
    std::uint64_t rebias = 0; ///< Guess, f64: brings the exponents of the range within those of f32.
    float prescale = 1;       ///< Guess: the position among the bins is (sample * prescale - origin) * scale.
    float origin = 0;
    float scale = 1;
    float tolerance = 0; ///< Guess: no position is wrong by this much.

    float lowest = 0; ///< GuessF32: the values of `first` and `last`.
    float highest = 0;

    unsigned firstStep = 0; ///< Search: zero or a power of two.
};

/// A product that is rounded by itself. The host proves the tolerance, so the device must not fuse what the host did
/// not.
WARPTALLY_HOST_DEVICE float roundedProduct(float a, float b) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

/// NaN gives `low`.
WARPTALLY_HOST_DEVICE float clamped(float value, float low, float high) {
#ifdef __CUDA_ARCH__
    return fminf(fmaxf(value, low), high);
#else
    return lesser(greater(low, value), high);
#endif
}

/// Roughly where a sample in range stands among the bins. It never falls as the key rises, and takes no f64 arithmetic.
template <class Word>
WARPTALLY_HOST_DEVICE float positionOf(const Lookup& lookup, Word bits, KeyFor<Word> key) {
    std::uint32_t narrowed = 0;
    if constexpr (sizeof(Word) == 8) {
        const std::uint64_t magnitude = greater(bits << 1 >> 30, lookup.rebias) - lookup.rebias;
        narrowed = static_cast<std::uint32_t>(bits >> 63 << 31 | magnitude);
    } else if constexpr (sizeof(Word) == 4) {
        narrowed = bits;
    } else {
        narrowed = (bits & 0x8000U) << 16 | (bits & 0x7fffU) << (23 - lookup.encoding.mantissaBits);
    }
    const auto distance = static_cast<std::uint32_t>((key - static_cast<KeyFor<Word>>(lookup.first)) >> lookup.shift);
    const float sample = lookup.encoding.isFloat() ? bitCast<float>(narrowed) : static_cast<float>(distance);
    return roundedProduct(roundedProduct(sample, lookup.prescale) - lookup.origin, lookup.scale);
}

template <class Word, class Starts>
WARPTALLY_HOST_DEVICE unsigned guessBin(const Lookup& lookup, const Starts& starts, Word bits, KeyFor<Word> key) {
    // Adding this leaves the nearest whole number in the low mantissa bits.
    constexpr float rounder = 0x1.8p23F;
    const float ceiling = static_cast<float>(lookup.lastBin) + 0.49F;
    const float position = lesser(greater(positionOf(lookup, bits, key), 0.0F), ceiling);
    const float rounded = position + rounder;
    const unsigned edge = bitCast<unsigned>(rounded) - bitCast<unsigned>(rounder);
    const float beyondEdge = position - (rounded - rounder);
    bool under = beyondEdge < 0;
    if (fabsf(beyondEdge) < lookup.tolerance) {
        const KeyFor<Word> start = starts[edge];
        under = key < start;
    }
    return edge - (under ? 1 : 0);
}

/// Every lane takes the same number of steps, so a warp does not diverge.
template <class Key, class Starts, class Hints>
WARPTALLY_HOST_DEVICE unsigned searchBin(const Lookup& lookup, const Starts& starts, const Hints& hints, Key key) {
    unsigned bin = hints[static_cast<unsigned>((key - static_cast<Key>(lookup.first)) >> lookup.shift)];
#pragma unroll 1
    for (unsigned step = lookup.firstStep; step != 0; step /= 2) {
        const unsigned probe = lesser(bin + step, lookup.lastBin);
        const Key start = starts[probe];
        bin = start <= key ? probe : bin;
    }
    return bin;
}

template <class Key>
WARPTALLY_HOST_DEVICE unsigned outsideSlot(const Lookup& lookup, Key key) {
    const auto firstFinite = static_cast<Key>(lookup.encoding.firstFinite);
    const auto lastFinite = static_cast<Key>(lookup.encoding.lastFinite);
    if (key < firstFinite) {
        return lookup.bins + (key + 1 == firstFinite ? MinusInfinity : NotANumber);
    }
    if (key > lastFinite) {
        return lookup.bins + (key - 1 == lastFinite ? PlusInfinity : NotANumber);
    }
    return key < static_cast<Key>(lookup.first) ? lookup.underFirst : lookup.overLast;
}

/// A slot that was found with no table and no branch. It may be wrong unless it is `sure`.
struct QuickSlot {
    unsigned slot;
    unsigned sure; ///< 0 or 1. GCC does not vectorise a loop over structs with a bool.
};

/// For a sample in range. It is sure unless the position is within rounding of an edge.
WARPTALLY_HOST_DEVICE QuickSlot quickBin(const Lookup& lookup, float roughPosition) {
    constexpr float rounder = 0x1.8p23F;
    // The ends of the range are not in doubt, so no position needs to be near them. Every tolerance is below 0.4.
    const float position = clamped(roughPosition, 0.45F, static_cast<float>(lookup.lastBin) + 0.49F);
    const float rounded = position + rounder;
    const float beyondEdge = position - (rounded - rounder);
    return {bitCast<unsigned>(rounded) - bitCast<unsigned>(rounder) - (bitCast<unsigned>(beyondEdge) >> 31),
            fabsf(beyondEdge) >= lookup.tolerance ? 1U : 0};
}

/// For GuessF32, which needs no key either.
WARPTALLY_HOST_DEVICE QuickSlot quickSlot(const Lookup& lookup, float sample) {
    const QuickSlot inside =
        quickBin(lookup, roundedProduct(roundedProduct(sample, lookup.prescale) - lookup.origin, lookup.scale));
    const unsigned notUnder = sample > lookup.highest ? lookup.overLast : inside.slot;
    const bool finite = fabsf(sample) <= 0x1.fffffep127F;
    return {sample < lookup.lowest ? lookup.underFirst : notUnder, finite ? inside.sure : 0};
}

template <LookupKind Kind, class Word, class Starts, class Hints>
WARPTALLY_HOST_DEVICE unsigned slotOf(const Lookup& lookup, const Starts& starts, const Hints& hints, Word bits) {
    using Key = KeyFor<Word>;
    const auto first = static_cast<Key>(lookup.first);
    const auto last = static_cast<Key>(lookup.last);
    if constexpr (Kind == LookupKind::Linear) {
        const Key key = bits ^ static_cast<Key>(lookup.encoding.flip);
        const auto bin = static_cast<unsigned>((std::uint64_t{key} * lookup.multiplier + lookup.addend) >> 32);
        const unsigned notUnder = key > last ? lookup.overLast : lesser(bin, lookup.lastBin);
        return key < first ? lookup.underFirst : notUnder;
    } else if constexpr (Kind == LookupKind::GuessF32) {
        const QuickSlot quick = quickSlot(lookup, bitCast<float>(bits));
        return quick.sure != 0 ? quick.slot : slotOf<LookupKind::Guess>(lookup, starts, hints, bits);
    } else {
        const Key key = lookup.encoding.keyOf(bits);
        if (key < first || key > last) {
            return outsideSlot(lookup, key);
        }
        if constexpr (Kind == LookupKind::Guess) {
            return guessBin(lookup, starts, bits, key);
        } else {
            return searchBin(lookup, starts, hints, key);
        }
    }
}

} // namespace warptally::kernels
