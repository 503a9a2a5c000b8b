// Order-preserving keys: unsigned integers that sort as the samples do. With them, signed, unsigned and float samples
// of one width share one kernel.
#pragma once

#include "kernels/runtime/arithmetic.h"

#include <cstring>
#include <type_traits>

namespace warptally::kernels {

/// The register that holds the key of a sample stored as `Word`.
template <class Word>
using KeyFor = std::conditional_t<sizeof(Word) == 8, std::uint64_t, std::uint32_t>;

/// How the bits of a sample stand for its value. Floats sort as NaN, -inf, the finite values, +inf, NaN.
struct Encoding {
    unsigned bytes = 1;
    unsigned mantissaBits = 0; ///< Zero for integers.
    std::uint64_t flip = 0;
    std::uint64_t flipIfNegative = 0;
    std::uint64_t firstFinite = 0;
    std::uint64_t lastFinite = 0;

    static constexpr Encoding integer(unsigned bytes, bool isSigned) {
        const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
        return {bytes, 0, isSigned ? sign : 0, 0, 0, sign | (sign - 1)};
    }

    static constexpr Encoding floating(unsigned bytes, unsigned mantissaBits) {
        const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
        const std::uint64_t nonFinite = std::uint64_t{1} << mantissaBits;
        return {bytes, mantissaBits, sign, sign - 1, nonFinite, (sign | (sign - 1)) - nonFinite};
    }

    WARPTALLY_HOST_DEVICE constexpr bool isFloat() const { return mantissaBits != 0; }

    /// The key of zero; for floats, of +0, with -0 just below.
    WARPTALLY_HOST_DEVICE constexpr std::uint64_t zeroKey() const { return flip; }

    WARPTALLY_HOST_DEVICE constexpr int exponentBias() const { return (1 << (8 * bytes - 2 - mantissaBits)) - 1; }

    template <class Word>
    WARPTALLY_HOST_DEVICE constexpr Word keyOf(Word bits) const {
        const auto negative = static_cast<Word>(static_cast<std::make_signed_t<Word>>(bits) >> (8 * sizeof(Word) - 1));
        return static_cast<Word>(bits ^ static_cast<Word>(flip) ^ (negative & static_cast<Word>(flipIfNegative)));
    }

    /// As `keyOf`, but -0 gets the key of +0, so that equal values have equal keys.
    template <class Word>
    WARPTALLY_HOST_DEVICE constexpr Word rankOf(Word bits) const {
        const auto negativeZero = static_cast<Word>(isFloat() ? flip : 0);
        return keyOf(bits == negativeZero ? Word{0} : bits);
    }

    WARPTALLY_HOST_DEVICE constexpr std::uint64_t bitsOf(std::uint64_t key) const {
        return key ^ flip ^ ((key & flip) == 0 ? flipIfNegative : 0);
    }
};

template <class To, class From>
WARPTALLY_HOST_DEVICE To bitCast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/// The value of a 16-bit float. One that is not finite gives NaN, or more than any that is.
WARPTALLY_HOST_DEVICE float narrowFloatValue(const Encoding& encoding, std::uint32_t bits) {
    // With its mantissa lined up in an f32, it is off only by the difference of the two biases.
    const unsigned shift = encoding.mantissaBits - 7;
    const auto wide = static_cast<std::uint32_t>(static_cast<std::int32_t>(bits << 16) >> shift);
    return bitCast<float>(wide & (0x80000000U | 0x7fff0000U >> shift)) *
           bitCast<float>(static_cast<std::uint32_t>(254 - encoding.exponentBias()) << 23);
}

/// The value of a finite float sample.
template <class Word>
WARPTALLY_HOST_DEVICE double floatValue(const Encoding& encoding, Word bits) {
    if constexpr (sizeof(Word) == 8) {
        return bitCast<double>(bits);
    } else if constexpr (sizeof(Word) == 4) {
        return bitCast<float>(bits);
    } else {
        return narrowFloatValue(encoding, bits);
    }
}

/// The one dispatch on sample width: calls `visit` with a value of the unsigned type that has `bytes` bytes.
template <class Visit>
decltype(auto) withWord(unsigned bytes, Visit&& visit) {
    switch (bytes) {
    case 1:
        return visit(std::uint8_t{});
    case 2:
        return visit(std::uint16_t{});
    case 4:
        return visit(std::uint32_t{});
    default:
        return visit(std::uint64_t{});
    }
}

} // namespace warptally::kernels
