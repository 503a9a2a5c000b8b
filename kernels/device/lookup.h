// From a sample to its slot, exactly, on the host and on the device. `planLookup` picks the cheapest kind that it can
// prove right for the thresholds at hand.
#pragma once

#include "kernels/device/rounding.h"
#include "kernels/runtime/thresholds.h"

namespace warptally::kernels {

enum class LookupKind {
    ByValue,  ///< Count the values themselves, and find their slots when the counts are merged.
    Table,    ///< 16 bits: the slot of each value is in a table.
    Linear,   ///< Integers: one fixed-point multiplication.
    Even,     ///< The nearest edge is worked out in f64. Where it is planned, Guess is right too.
    Guess,    ///< An f32 multiplication. Where that is within rounding of an edge, Even decides.
    GuessF32, ///< Guess, for f32 samples, which mostly need no key. Where it is planned, Guess is right too.
    Search,   ///< Any edges: a table gives a nearby bin, and a short binary search the right one.
};

inline constexpr unsigned linearFractionBits = 40;
/// A hint of Search has a bin in this many bits, and above them the number of steps that the search takes from there.
inline constexpr unsigned hintBinBits = 24;

/// The constants of a lookup. Its two tables stay apart, because host and device reach memory differently.
struct Lookup {
    LookupKind kind = LookupKind::Search;
    unsigned padding = 0; ///< ByValue, in `packed`: the unused cells after every 256.
    Encoding encoding;
    std::uint64_t first = 1;
    std::uint64_t last = 0;
    unsigned bins = 0;
    unsigned lastBin = 0; ///< The bin that holds `last`.
    unsigned underFirst = 0;
    unsigned overLast = 0;

    unsigned values = 0;   ///< ByValue: how many are told apart. The last stands for all above it too.
    unsigned ownSlots = 0; ///< ByValue: values below this are their own slots.

    std::uint64_t multiplier = 0; ///< Linear.
    std::uint64_t addend = 0;     ///< Linear.

    unsigned shift = 0;       ///< Guess and Search: the low bits that are dropped from a key's distance to `first`.
    std::uint64_t rebias = 0; ///< Guess, f64: brings the exponents of the range within those of f32.
    float prescale = 1;       ///< Guess: the position among the bins is (sample * prescale - origin) * scale.
    float origin = 0;
    float scale = 1;
    float tolerance = 0; ///< Guess: no position is wrong by this much.

    double low = 0; ///< Even: edge `i` is i * step + low.
    double step = 0;
    double binsPerUnit = 0;

    float lowest = 0; ///< Floats of up to 32 bits: the values of `first` and `last`.
    float highest = 0;
    float greatest = 0; ///< Of the type.

    unsigned lastHint = 0; ///< Search: not zero where hints go by position, and not by key.
};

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

/// The bin of a value in range, among even edges. It works out the nearest edge just as the edges were made.
WARPTALLY_HOST_DEVICE unsigned evenBin(const Lookup& lookup, double value) {
    // Adding this leaves the nearest whole number in the low mantissa bits.
    constexpr double rounder = 0x1.8p52;
    const double rounded = roundedProduct(value - lookup.low, lookup.binsPerUnit) + rounder;
    const bool under = value < roundedProduct(rounded - rounder, lookup.step) + lookup.low;
    return lesser(static_cast<unsigned>(bitCast<std::uint64_t>(rounded)) - (under ? 1 : 0), lookup.lastBin);
}

/// It compares with any edge as the sample itself does.
template <class Word>
WARPTALLY_HOST_DEVICE double integerValue(const Encoding& encoding, Word bits) {
    if constexpr (sizeof(Word) == 8) {
        return encoding.flip == 0 ? roundedDown(bits) : roundedDown(static_cast<std::int64_t>(bits));
    } else {
        return static_cast<double>(static_cast<Word>(bits ^ encoding.flip)) -
               static_cast<double>(static_cast<Word>(encoding.flip));
    }
}

template <class Word>
WARPTALLY_HOST_DEVICE double comparableValue(const Encoding& encoding, Word bits) {
    return encoding.isFloat() ? floatValue(encoding, bits) : integerValue(encoding, bits);
}

template <class Word>
WARPTALLY_HOST_DEVICE unsigned hintIndexOf(const Lookup& lookup, Word bits, KeyFor<Word> key) {
    if (lookup.lastHint != 0) {
        return static_cast<unsigned>(clamped(positionOf(lookup, bits, key), 0, static_cast<float>(lookup.lastHint)));
    }
    return static_cast<unsigned>((key - static_cast<KeyFor<Word>>(lookup.first)) >> lookup.shift);
}

/// A binary search, from a hint on.
struct BinSearch {
    unsigned bin = 0;
    unsigned step = 0; ///< Zero once it has ended.

    WARPTALLY_HOST_DEVICE static BinSearch from(unsigned hint) {
        return {hint % (1U << hintBinBits), 1U << (hint >> hintBinBits) >> 1};
    }

    /// Once it has ended, it looks at the first threshold, which costs the other lanes nothing.
    template <class Starts, class Key>
    WARPTALLY_HOST_DEVICE void advance(const Lookup& lookup, const Starts& starts, Key key) {
        const unsigned probe = lesser(bin + step, lookup.lastBin);
        const Key start = starts[step == 0 ? 0 : probe];
        bin = start <= key ? probe : bin;
        step /= 2;
    }
};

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
    // The ends of the range are not in doubt, so no position needs to be near them. A finite tolerance is below 0.4.
    const float position = clamped(roughPosition, 0.45F, static_cast<float>(lookup.lastBin) + 0.49F);
    const float rounded = position + rounder;
    const float beyondEdge = position - (rounded - rounder);
    return {bitCast<unsigned>(rounded) - bitCast<unsigned>(rounder) - (bitCast<unsigned>(beyondEdge) >> 31),
            fabsf(beyondEdge) >= lookup.tolerance ? 1U : 0};
}

WARPTALLY_HOST_DEVICE unsigned slotByValue(const Lookup& lookup, float value, unsigned bin) {
    const unsigned notUnder = value > lookup.highest ? lookup.overLast : bin;
    return value < lookup.lowest ? lookup.underFirst : notUnder;
}

template <class Key>
WARPTALLY_HOST_DEVICE QuickSlot slotByKey(const Lookup& lookup, Key key, unsigned bin) {
    const Encoding& encoding = lookup.encoding;
    const bool finite =
        key - static_cast<Key>(encoding.firstFinite) <= static_cast<Key>(encoding.lastFinite - encoding.firstFinite);
    const unsigned notUnder = key > static_cast<Key>(lookup.last) ? lookup.overLast : bin;
    return {key < static_cast<Key>(lookup.first) ? lookup.underFirst : notUnder, finite ? 1U : 0};
}

/// It is sure of every finite sample.
template <bool IsFloat, class Word>
WARPTALLY_HOST_DEVICE QuickSlot evenSlotOf(const Lookup& lookup, Word bits) {
    const Encoding& encoding = lookup.encoding;
    if constexpr (IsFloat && sizeof(Word) <= 4) {
        const float value = sizeof(Word) == 4 ? bitCast<float>(std::uint32_t{bits}) : narrowFloatValue(encoding, bits);
        return {slotByValue(lookup, value, evenBin(lookup, value)), fabsf(value) <= lookup.greatest ? 1U : 0};
    } else if constexpr (IsFloat) {
        return slotByKey(lookup, encoding.keyOf(bits), evenBin(lookup, bitCast<double>(bits)));
    } else {
        const KeyFor<Word> key = static_cast<Word>(bits ^ encoding.flip);
        return {slotByKey(lookup, key, evenBin(lookup, integerValue(encoding, bits))).slot, 1};
    }
}

template <LookupKind Kind>
inline constexpr bool hasQuickSlot =
    Kind == LookupKind::Linear || Kind == LookupKind::Guess || Kind == LookupKind::GuessF32;

template <LookupKind Kind, class Word>
WARPTALLY_HOST_DEVICE QuickSlot quickSlotOf(const Lookup& lookup, Word bits) {
    using Key = KeyFor<Word>;
    if constexpr (Kind == LookupKind::Linear) {
        const Key key = bits ^ static_cast<Key>(lookup.encoding.flip);
        const auto distance = static_cast<std::uint32_t>(key - static_cast<Key>(lookup.first));
        const auto bin = static_cast<unsigned>((distance * lookup.multiplier + lookup.addend) >> linearFractionBits);
        if constexpr (sizeof(Word) <= 2) {
            // These have the fewest instructions to spare. Their plan needs no limit on the bin, and the sign of the
            // distance tells below from above.
            const unsigned outside = static_cast<int>(distance) < 0 ? lookup.underFirst : lookup.overLast;
            return {distance > static_cast<unsigned>(lookup.last - lookup.first) ? outside : bin, 1};
        } else {
            return {slotByKey(lookup, key, lesser(bin, lookup.lastBin)).slot, 1};
        }
    } else if constexpr (Kind == LookupKind::GuessF32) {
        const auto value = bitCast<float>(bits);
        const QuickSlot inside =
            quickBin(lookup, roundedProduct(roundedProduct(value, lookup.prescale) - lookup.origin, lookup.scale));
        return {slotByValue(lookup, value, inside.slot), fabsf(value) <= 0x1.fffffep127F ? inside.sure : 0};
    } else {
        const Key key = lookup.encoding.keyOf(bits);
        const QuickSlot inside = quickBin(lookup, positionOf(lookup, bits, key));
        const QuickSlot found = slotByKey(lookup, key, inside.slot);
        return {found.slot, found.sure & inside.sure};
    }
}

/// For a sample whose quick slot is not sure, or that has none.
template <LookupKind Kind, class Word, class Starts, class Hints>
WARPTALLY_HOST_DEVICE unsigned carefulSlotOf(const Lookup& lookup, const Starts& starts, const Hints& hints,
                                             Word bits) {
    using Key = KeyFor<Word>;
    const Key key = lookup.encoding.keyOf(bits);
    if (key < static_cast<Key>(lookup.first) || key > static_cast<Key>(lookup.last)) {
        return outsideSlot(lookup, key);
    }
    if constexpr (Kind == LookupKind::Search) {
        BinSearch search = BinSearch::from(hints[hintIndexOf(lookup, bits, key)]);
#pragma unroll 1
        while (search.step != 0) {
            search.advance(lookup, starts, key);
        }
        return search.bin;
    } else {
        return evenBin(lookup, comparableValue(lookup.encoding, bits));
    }
}

template <LookupKind Kind, class Word, class Starts, class Hints>
WARPTALLY_HOST_DEVICE unsigned slotOf(const Lookup& lookup, const Starts& starts, const Hints& hints, Word bits) {
    if constexpr (hasQuickSlot<Kind>) {
        if (const QuickSlot quick = quickSlotOf<Kind>(lookup, bits); quick.sure != 0) {
            return quick.slot;
        }
    }
    return carefulSlotOf<Kind>(lookup, starts, hints, bits);
}

} // namespace warptally::kernels
