// Each kind of lookup never falls as the key rises. So it is right for every key once it is right on both sides of
// every threshold, and that is what is checked here.
#include "kernels/runtime/lookup_plan.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace warptally::kernels {
namespace {

__extension__ using Wide = __int128;

bool fitMultiplier(const Thresholds& thresholds, std::uint32_t multiplier, Lookup& lookup) {
    Wide least = 0;
    Wide most = Wide{std::numeric_limits<std::uint64_t>::max()} - Wide{lookup.last - lookup.first} * multiplier;
    for (std::size_t bin = 1; bin < thresholds.starts.size() && least <= most; ++bin) {
        const std::uint64_t distance = thresholds.starts[bin] - lookup.first;
        const Wide reaches = (Wide{bin} << 32) - Wide{distance} * multiplier;
        least = std::max(least, reaches);
        if (distance > 0) {
            most = std::min(most, reaches + multiplier - 1);
        }
    }
    // Subtracting `first` is folded into the addend, modulo 2^64.
    lookup.multiplier = multiplier;
    lookup.addend = static_cast<std::uint64_t>(least) - lookup.first * multiplier;
    return least <= most;
}

bool fitLinear(const Thresholds& thresholds, Lookup& lookup) {
    if (thresholds.encoding.isFloat() || thresholds.encoding.bytes > 4) {
        return false;
    }
    const double ideal = std::min(0x1p32 * thresholds.bins / (thresholds.high - thresholds.low), 0x1p32 - 1);
    return fitMultiplier(thresholds, static_cast<std::uint32_t>(std::ceil(ideal)), lookup) ||
           fitMultiplier(thresholds, static_cast<std::uint32_t>(ideal), lookup);
}

/// Sets the constants of `positionOf`, scaled so that the range is about 1 wide in f32.
void aimGuess(const Thresholds& thresholds, Lookup& lookup) {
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
    lookup.scale = static_cast<float>(std::ldexp(thresholds.bins / width, exponent));
}

bool fitGuess(const Thresholds& thresholds, Lookup& lookup) {
    // Past this, f32 has too few bits left after the point to tell a position from the nearest edge.
    constexpr unsigned mostBins = 1U << 18;
    if (thresholds.encoding.bytes == 1 || thresholds.bins > mostBins) {
        return false;
    }
    aimGuess(thresholds, lookup);
    if (!std::isfinite(lookup.origin) || !std::isnormal(lookup.scale)) {
        return false;
    }
    const auto position = [&](std::uint64_t key) {
        return withWord(lookup.encoding.bytes, [&]<class Word>(Word) -> double {
            return positionOf(lookup, static_cast<Word>(lookup.encoding.bitsOf(key)), static_cast<KeyFor<Word>>(key));
        });
    };
    double worst = -1;
    for (std::size_t bin = 1; bin < thresholds.starts.size(); ++bin) {
        const std::uint64_t start = thresholds.starts[bin];
        const auto edge = static_cast<double>(bin);
        if (const double shortfall = edge - position(start); shortfall > 0) {
            worst = std::max(worst, shortfall);
        }
        if (start > lookup.first) {
            worst = std::max(worst, position(start - 1) - edge);
        }
    }
    lookup.tolerance = worst < 0 ? 0 : static_cast<float>(worst) * 1.01F + 0x1p-30F;
    return lookup.tolerance < 0.4F;
}

std::vector<unsigned> fitSearch(const Thresholds& thresholds, Lookup& lookup) {
    if (thresholds.starts.empty()) {
        return {};
    }
    // About four hints a bin leave one step of search for most edges.
    const int hintBits = std::clamp(static_cast<int>(std::bit_width(thresholds.bins)) + 1, 10, 22);
    const std::uint64_t span = lookup.last - lookup.first;
    lookup.shift = static_cast<unsigned>(std::max(static_cast<int>(std::bit_width(span)) - hintBits, 0));
    std::vector<unsigned> hints((span >> lookup.shift) + 1);
    unsigned bin = 0;
    const auto advanceTo = [&](std::uint64_t distance) {
        while (bin < lookup.lastBin && thresholds.starts[bin + 1] - lookup.first <= distance) {
            ++bin;
        }
        return bin;
    };
    unsigned widest = 0;
    for (std::uint64_t hint = 0; hint < hints.size(); ++hint) {
        hints[hint] = advanceTo(hint << lookup.shift);
        widest = std::max(widest, advanceTo(((hint + 1) << lookup.shift) - 1) - hints[hint]);
    }
    lookup.firstStep = std::bit_floor(widest);
    return hints;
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
            guess.kind = LookupKind::Guess;
            if (encoding.isFloat() && encoding.bytes == 4) {
                guess.kind = LookupKind::GuessF32;
                guess.lowest = bitCast<float>(static_cast<std::uint32_t>(encoding.bitsOf(guess.first)));
                guess.highest = bitCast<float>(static_cast<std::uint32_t>(encoding.bitsOf(guess.last)));
            }
            return {guess, {}};
        }
    }
    LookupPlan search{plain, {}};
    search.hints = fitSearch(thresholds, search.lookup);
    return search;
}

} // namespace warptally::kernels
