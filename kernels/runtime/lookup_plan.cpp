// Each kind of lookup never falls as the key rises. So it is right for every key once it is right on both sides of
// every threshold, and that is what is checked here.
#include "kernels/runtime/lookup_plan.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace warptally::kernels {
namespace {

__extension__ using Wide = __int128;

bool fitMultiplier(const Thresholds& thresholds, std::uint64_t multiplier, Lookup& lookup) {
    Wide least = 0;
    Wide most = Wide{std::numeric_limits<std::uint64_t>::max()} - Wide{lookup.last - lookup.first} * multiplier;
    for (std::size_t bin = 1; bin < thresholds.starts.size() && least <= most; ++bin) {
        const std::uint64_t distance = thresholds.starts[bin] - lookup.first;
        const Wide reaches = (Wide{bin} << linearFractionBits) - Wide{distance} * multiplier;
        least = std::max(least, reaches);
        if (distance > 0) {
            most = std::min(most, reaches + multiplier - 1);
        }
    }
    if (thresholds.encoding.bytes <= 2) {
        most = std::min(most, (Wide{lookup.lastBin + 1} << linearFractionBits) - 1 -
                                  Wide{lookup.last - lookup.first} * multiplier);
    }
    lookup.multiplier = multiplier;
    lookup.addend = static_cast<std::uint64_t>(least);
    return least <= most;
}

bool fitLinear(const Thresholds& thresholds, Lookup& lookup) {
    const long double width = static_cast<long double>(thresholds.high) - thresholds.low;
    const long double ideal = std::ldexp(thresholds.bins / width, linearFractionBits);
    if (thresholds.encoding.isFloat() || (lookup.last - lookup.first) >> 32 != 0 || ideal >= 0x1p63) {
        return false;
    }
    // A smaller one keeps a value on the last edge in the last bin.
    const auto multiplier = static_cast<std::uint64_t>(std::ceil(ideal));
    return fitMultiplier(thresholds, multiplier, lookup) || fitMultiplier(thresholds, multiplier - 1, lookup);
}

template <class Visit>
auto withSampleOf(const Encoding& encoding, std::uint64_t key, Visit visit) {
    return withWord(encoding.bytes, [&]<class Word>(Word) {
        return visit(static_cast<Word>(encoding.bitsOf(key)), static_cast<KeyFor<Word>>(key));
    });
}

/// Whether `evenBin` is right at both ends of every bin.
bool fitEvenEdges(const Thresholds& thresholds, Lookup& lookup) {
    lookup.low = thresholds.low;
    lookup.step = (thresholds.high - thresholds.low) / thresholds.bins;
    lookup.binsPerUnit = 1 / lookup.step;
    const auto binOf = [&](std::uint64_t key) {
        return withSampleOf(lookup.encoding, key, [&](auto bits, auto) { //
            return evenBin(lookup, comparableValue(lookup.encoding, bits));
        });
    };
    for (unsigned bin = 0; bin <= lookup.lastBin; ++bin) {
        const std::uint64_t start = thresholds.starts[bin];
        const bool isEmpty = bin < lookup.lastBin && thresholds.starts[bin + 1] == start;
        if (!isEmpty && (binOf(start) != bin ||
                         binOf(bin < lookup.lastBin ? thresholds.starts[bin + 1] - 1 : lookup.last) != bin)) {
            return false;
        }
    }
    return std::isfinite(lookup.step) && std::isfinite(lookup.binsPerUnit);
}

/// Sets the constants of `positionOf`, so that the range is `parts` wide. Returns whether f32 can hold them.
bool aimPosition(const Thresholds& thresholds, unsigned parts, Lookup& lookup) {
    const Encoding& encoding = thresholds.encoding;
    long double low = thresholds.low;
    int exponent = 0; // A sample is its f32 stand-in, prescaled, times two to this power.
    if (encoding.isFloat()) {
        const int top = std::ilogb(std::max(std::abs(thresholds.low), std::abs(thresholds.high)));
        if (encoding.bytes == 8) {
            exponent = std::max(top, -896);
            lookup.rebias = static_cast<std::uint64_t>(exponent + 896) << 23;
        } else {
            const int standIn = 127 - encoding.exponentBias();
            const int prescale = std::clamp(standIn - top, -126, 126);
            lookup.prescale = std::ldexp(1.0F, prescale);
            exponent = standIn - prescale;
        }
    } else {
        exponent = std::max(static_cast<int>(std::bit_width(lookup.last - lookup.first)) - 32, 0);
        lookup.shift = static_cast<unsigned>(exponent);
        low -= static_cast<long double>(lookup.first) - static_cast<long double>(encoding.zeroKey());
    }
    const long double width = static_cast<long double>(thresholds.high) - thresholds.low;
    lookup.origin = static_cast<float>(std::ldexp(low, -exponent));
    lookup.scale = static_cast<float>(std::ldexp(parts / width, exponent));
    return std::isfinite(lookup.origin) && std::isnormal(lookup.scale);
}

/// Infinite where f32 cannot tell a position from the nearest edge. No quick slot is then sure.
float toleranceOf(const Thresholds& thresholds, const Lookup& lookup) {
    const auto position = [&](std::uint64_t key) {
        return withSampleOf(lookup.encoding, key,
                            [&](auto bits, auto own) -> double { return positionOf(lookup, bits, own); });
    };
    double worst = thresholds.bins > 1U << 21 ? 1 : -1;
    for (std::size_t bin = 1; bin < thresholds.starts.size() && worst < 1; ++bin) {
        const std::uint64_t start = thresholds.starts[bin];
        const auto edge = static_cast<double>(bin);
        if (const double shortfall = edge - position(start); shortfall > 0) {
            worst = std::max(worst, shortfall);
        }
        if (start > lookup.first) {
            worst = std::max(worst, position(start - 1) - edge);
        }
    }
    return worst < 0 ? 0 : worst < 0.39 ? static_cast<float>(worst) * 1.01F + 0x1p-30F : HUGE_VALF;
}

bool fitGuess(const Thresholds& thresholds, Lookup& lookup) {
    const Encoding& encoding = thresholds.encoding;
    if (encoding.bytes == 1 || !fitEvenEdges(thresholds, lookup)) {
        return false;
    }
    lookup.tolerance = aimPosition(thresholds, thresholds.bins, lookup) ? toleranceOf(thresholds, lookup) : HUGE_VALF;
    lookup.kind = LookupKind::Guess;
    if (encoding.isFloat() && encoding.bytes <= 4) {
        const auto valueOf = [&](std::uint64_t key) {
            return withSampleOf(encoding, key,
                                [&](auto bits, auto) { return static_cast<float>(floatValue(encoding, bits)); });
        };
        lookup.lowest = valueOf(lookup.first);
        lookup.highest = valueOf(lookup.last);
        lookup.greatest = valueOf(encoding.lastFinite);
        lookup.kind = encoding.bytes == 4 ? LookupKind::GuessF32 : lookup.kind;
    }
    return true;
}

/// Fills in the hints for the stretches that the plan's lookup has. Returns the steps that finding each bin once takes.
std::uint64_t fillHints(const Thresholds& thresholds, LookupPlan& plan) {
    const Lookup& lookup = plan.lookup;
    const auto stretchOf = [&](std::uint64_t key) {
        return withSampleOf(lookup.encoding, key, [&](auto bits, auto own) { return hintIndexOf(lookup, bits, own); });
    };
    plan.hints.resize(stretchOf(lookup.last) + 1);
    std::uint64_t allSteps = 0;
    for (unsigned stretch = 0, lowest = 0, highest = 0; stretch < plan.hints.size(); ++stretch) {
        for (; lowest < lookup.lastBin; ++lowest) {
            if (const std::uint64_t next = thresholds.starts[lowest + 1];
                next != lookup.first && stretchOf(next - 1) >= stretch) {
                break;
            }
        }
        while (highest < lookup.lastBin && stretchOf(thresholds.starts[highest + 1]) <= stretch) {
            ++highest;
        }
        const unsigned edges = std::max(highest, lowest) - lowest;
        const auto steps = static_cast<unsigned>(std::bit_width(edges));
        plan.hints[stretch] = lowest | steps << hintBinBits;
        allSteps += std::uint64_t{steps} * edges;
    }
    return allSteps;
}

/// The keys of floats are spaced as their logarithms are. That suits some edges, and their values suit others.
LookupPlan planSearch(const Thresholds& thresholds, const Lookup& range) {
    LookupPlan byKey{range, {}};
    if (thresholds.starts.empty()) {
        return {range, {0}}; // Samples outside the range look at a hint too.
    }
    // Most stretches then have no edge. For a few thousand bins, the hints still fit in shared memory.
    const auto binBits = static_cast<int>(std::bit_width(thresholds.bins));
    const int hintBits = std::clamp(binBits + 4, 10, std::clamp(binBits + 1, 14, 22));
    LookupPlan byPosition = byKey;
    byPosition.lookup.lastHint = (1U << hintBits) - 1;
    byKey.lookup.shift =
        static_cast<unsigned>(std::max(static_cast<int>(std::bit_width(range.last - range.first)) - hintBits, 0));
    const std::uint64_t steps = fillHints(thresholds, byKey);
    const bool isBeaten = range.encoding.isFloat() && aimPosition(thresholds, 1U << hintBits, byPosition.lookup) &&
                          fillHints(thresholds, byPosition) < steps;
    return std::move(isBeaten ? byPosition : byKey);
}

} // namespace

Lookup rangeLookup(const Thresholds& thresholds) {
    Lookup plain;
    plain.encoding = thresholds.encoding;
    plain.first = thresholds.first;
    plain.last = thresholds.last;
    plain.bins = thresholds.bins;
    plain.lastBin = static_cast<unsigned>(std::max<std::size_t>(thresholds.starts.size(), 1) - 1);
    plain.underFirst = thresholds.bins + thresholds.underFirst;
    plain.overLast = thresholds.bins + thresholds.overLast;
    return plain;
}

std::optional<LookupPlan> planValueLookup(const Thresholds& thresholds, unsigned channels) {
    const Encoding& encoding = thresholds.encoding;
    LookupPlan plan{rangeLookup(thresholds), {}};
    Lookup& lookup = plan.lookup;
    if (encoding.flip == 0 && thresholds.first == 0) {
        while (lookup.ownSlots < thresholds.starts.size() && thresholds.starts[lookup.ownSlots] == lookup.ownSlots) {
            ++lookup.ownSlots;
        }
        // The last of those values may be in a later bin that starts there too.
        lookup.ownSlots -= lookup.ownSlots > 0 ? 1 : 0;
    }
    const bool binsAreValues = lookup.ownSlots + 1 == thresholds.bins && thresholds.last <= thresholds.bins;
    if (encoding.bytes > 2 && (encoding.bytes != 4 || channels != 1 || !binsAreValues)) {
        return std::nullopt;
    }
    lookup.kind = LookupKind::ByValue;
    lookup.values = encoding.bytes <= 2 ? 1U << 8 * encoding.bytes : static_cast<unsigned>(thresholds.last) + 2;
    plan.hints.resize(lookup.values - lookup.ownSlots);
    forEachKey(thresholds, lookup.ownSlots, lookup.values,
               [&](std::uint64_t key, unsigned slot) { plan.hints[encoding.bitsOf(key) - lookup.ownSlots] = slot; });
    if (plan.hints == std::vector{lookup.ownSlots}) {
        plan.hints.clear();
        ++lookup.ownSlots;
    }
    return plan;
}

LookupPlan planLookup(const Thresholds& thresholds, bool byValue) {
    const Encoding& encoding = thresholds.encoding;
    if (const auto values = encoding.bytes == 1 ? planValueLookup(thresholds, 1) : std::nullopt) {
        if (byValue || (values->hints.empty() && thresholds.bins == 256)) {
            return *values;
        }
    }
    const Lookup plain = rangeLookup(thresholds);
    if (thresholds.even && !thresholds.starts.empty()) {
        if (Lookup linear = plain; fitLinear(thresholds, linear)) {
            linear.kind = LookupKind::Linear;
            return {linear, {}};
        }
        if (Lookup guess = plain; fitGuess(thresholds, guess)) {
            return {guess, {}};
        }
    }
    return planSearch(thresholds, plain);
}

Lookup suitedTo(const DeviceProperties& device, Lookup lookup) {
    // Cards for computing do f64 at half the rate of f32. On the others, it is worth a guess unless most warps would
    // need f64 anyway.
    const bool hasQuickF64 = device.major >= 7 && device.major <= 10 && device.minor == 0;
    const bool guesses = lookup.kind == LookupKind::Guess || lookup.kind == LookupKind::GuessF32;
    lookup.kind = guesses && (hasQuickF64 || lookup.tolerance > 0.004F) ? LookupKind::Even : lookup.kind;
    return lookup;
}

LookupPlan planTableLookup(const Thresholds& thresholds) {
    LookupPlan plan{rangeLookup(thresholds), std::vector<unsigned>(1 << 15)};
    plan.lookup.kind = LookupKind::Table;
    forEachKey(thresholds, 0, 1 << 16, [&](std::uint64_t key, unsigned slot) {
        const std::uint64_t bits = thresholds.encoding.bitsOf(key);
        plan.hints[bits / 2] |= slot << 16 * (bits % 2);
    });
    return plan;
}

} // namespace warptally::kernels
