// What the CPU and the GPU both work out about one channel of one chunk, apart from counting.
#pragma once

#include "kernels/runtime/encoding.h"

namespace warptally::kernels {

/// A key, and the first pixel that has it.
struct Located {
    static constexpr std::uint64_t nowhere = ~std::uint64_t{0};

    std::uint64_t key = 0;
    std::uint64_t index = nowhere;

    WARPTALLY_HOST_DEVICE bool found() const { return index != nowhere; }
};

// Ties go to the lowest index, so the result does not depend on the order of comparisons.
struct Lowest {
    WARPTALLY_HOST_DEVICE Located operator()(const Located& a, const Located& b) const {
        const bool wins = b.found() && (!a.found() || b.key < a.key || (b.key == a.key && b.index < a.index));
        return wins ? b : a;
    }
};

struct Highest {
    WARPTALLY_HOST_DEVICE Located operator()(const Located& a, const Located& b) const {
        const bool wins = b.found() && (!a.found() || b.key > a.key || (b.key == a.key && b.index < a.index));
        return wins ? b : a;
    }
};

/// The one value, if any, that both passes leave out.
struct Skipped {
    std::uint64_t rank = 0;
    bool exists = false;

    template <class Word>
    WARPTALLY_HOST_DEVICE bool is(const Encoding& encoding, Word bits) const {
        return exists && encoding.rankOf(bits) == static_cast<Word>(rank);
    }
};

/// Among the finite samples.
struct Extremes {
    Located min;
    Located max;
    Located minPositive; ///< Log-spaced bins start here.

    WARPTALLY_HOST_DEVICE static Extremes merged(const Extremes& a, const Extremes& b) {
        return {Lowest{}(a.min, b.min), Highest{}(a.max, b.max), Lowest{}(a.minPositive, b.minPositive)};
    }
};

/// Deviations are measured from a point within the data and scaled to about 1, so that their squares neither cancel
/// nor overflow.
struct Pivot {
    std::uint64_t key = 0; ///< Integers are subtracted as integers, which keeps the low bits of 64-bit samples.
    double scaled = 0;     ///< Floats: the point, times `scale`.
    double scale = 1;      ///< A power of two.

    template <class Word>
    WARPTALLY_HOST_DEVICE double deviationOf(const Encoding& encoding, Word bits) const {
        if (encoding.isFloat()) {
            return floatValue(encoding, bits) * scale - scaled;
        }
        const std::uint64_t own = encoding.keyOf(bits);
        return own < key ? -static_cast<double>(key - own) : static_cast<double>(own - key);
    }
};

struct Deviations {
    std::uint64_t count = 0;
    double sum = 0;
    double squares = 0;

    WARPTALLY_HOST_DEVICE static Deviations merged(const Deviations& a, const Deviations& b) {
        return {a.count + b.count, a.sum + b.sum, a.squares + b.squares};
    }

    template <class Word>
    WARPTALLY_HOST_DEVICE void add(const Encoding& encoding, const Pivot& pivot, Word bits) {
        const Word key = encoding.keyOf(bits);
        if (key >= encoding.firstFinite && key <= encoding.lastFinite) {
            const double deviation = pivot.deviationOf(encoding, bits);
            *this = merged(*this, {1, deviation, deviation * deviation});
        }
    }
};

} // namespace warptally::kernels
