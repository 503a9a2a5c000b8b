// Synthetic samples. Sample `i` is a pure function of the recipe and `i`, in integer arithmetic alone, so the CPU and
// the GPU make the same bytes, in any order.
#pragma once

#include "kernels/device/synthetic_recipe.h"

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#define R123_NO_SSE 1
#define R123_USE_SSE 0
#include <Random123/threefry.h>

namespace warptally::kernels {
namespace synthetic {

using std::uint32_t;
using std::uint64_t;

WARPTALLY_HOST_DEVICE uint64_t highProduct(uint64_t a, uint64_t b) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<uint64_t>(Wide{a} * b >> 64);
}

/// The position of the highest set bit of a value that is not zero.
WARPTALLY_HOST_DEVICE int topBit(uint64_t value) {
#ifdef __CUDA_ARCH__
    return 63 - __clzll(static_cast<long long>(value));
#else
    return 63 - __builtin_clzll(value);
#endif
}

/// 64 random bits for each index. A sample that needs more takes them from further `draw`s.
WARPTALLY_HOST_DEVICE uint64_t randomBits(const Recipe& recipe, uint64_t index, uint32_t draw = 0) {
    constexpr unsigned rounds = 20;
    if (recipe.generator == Generator::Threefry2x64) {
        const threefry2x64_ctr_t bits = threefry2x64_R(rounds, {{index, draw / 2}}, {{recipe.seed, 0}});
        return draw % 2 == 0 ? bits.v[0] : bits.v[1];
    }
    // The index fills this generator's counter, so the draw goes into the key.
    const threefry2x32_ctr_t bits = threefry2x32_R(
        rounds, {{static_cast<uint32_t>(index), static_cast<uint32_t>(index >> 32)}},
        {{static_cast<uint32_t>(recipe.seed), static_cast<uint32_t>(recipe.seed >> 32) + draw * 0x9e3779b9U}});
    return uint64_t{bits.v[1]} << 32 | bits.v[0];
}

// The distributions below that return a "fraction" give a number from 0 to 1, times 2^64.

/// The mean of eight uniform numbers: a bell around 1/2 with a standard deviation of 0.102.
WARPTALLY_HOST_DEVICE uint64_t normalFraction(const Recipe& recipe, uint64_t index) {
    uint64_t sum = 0;
    for (uint32_t draw = 0; draw < 2; ++draw) {
        const uint64_t bits = randomBits(recipe, index, draw);
        // Each rotation brings 16 fresh bits to the top; the rest fill in the fine detail.
        for (int turn = 0; turn < 64; turn += 16) {
            sum += (bits << turn | bits >> (64 - turn) % 64) >> 3;
        }
    }
    return sum;
}

/// Symbol `k - 1` has a chance proportional to 1/k: propose an octave and a rank in it, and accept by 1/k.
WARPTALLY_HOST_DEVICE uint64_t zipfSymbol(const Recipe& recipe, uint64_t index, uint64_t symbols) {
    for (uint32_t draw = 0;; draw += 2) {
        const uint64_t choice = randomBits(recipe, index, draw);
        const uint64_t octave = uint64_t{1} << ((choice >> 32) * static_cast<uint64_t>(topBit(symbols) + 1) >> 32);
        const uint64_t rank = octave | (randomBits(recipe, index, draw + 1) & (octave - 1));
        if (rank <= symbols && highProduct(choice << 32, rank) < octave) {
            return rank - 1;
        }
    }
}

/// A smooth wave from 0 to 65,535, with a period of 65,536.
WARPTALLY_HOST_DEVICE uint64_t wave(uint64_t phase) {
    const uint64_t rise = lesser(phase % 65536, 65535 - phase % 65536) * 2;
    return rise * rise * (3 * uint64_t{65536} - 2 * rise) >> 32;
}

/// Soft light, shapes with hard outlines, and 2% of noise.
WARPTALLY_HOST_DEVICE uint64_t imageFraction(const Recipe& recipe, uint64_t index) {
    const uint64_t x = index % syntheticImageWidth;
    const uint64_t y = index / syntheticImageWidth + recipe.seed % 1000 * 7919;
    const uint64_t light = wave(11 * x + 7 * y) + (wave(29 * x + wave(13 * y) / 4) * wave(23 * y + 5 * x) >> 16);
    const bool inShape = wave(47 * x + 3 * y) + wave(53 * y + wave(17 * x) / 3) > 96000;
    const uint64_t level = inShape ? 40000 + light / 6 : 2000 + light / 3;
    const uint64_t bits = randomBits(recipe, index);
    return (level << 48) + ((bits >> 1) + (bits << 32 >> 1)) / 50;
}

/// Half of x² + y², for a point in the unit square.
WARPTALLY_HOST_DEVICE uint64_t dartsFraction(uint64_t bits) {
    const uint64_t x = bits >> 32;
    const uint64_t y = bits & 0xffffffffU;
    return x * x / 2 + y * y / 2;
}

WARPTALLY_HOST_DEVICE uint64_t fractionOf(const Recipe& recipe, uint64_t index) {
    constexpr uint64_t hotValue = 0x6000000000000000U;
    constexpr uint64_t runLength = 251; // A prime, so that runs begin anywhere in a vector or a warp.
    switch (recipe.distribution) {
    case Distribution::Constant:
        return hotValue;
    case Distribution::Normal:
        return normalFraction(recipe, index);
    case Distribution::Hot90:
        return highProduct(randomBits(recipe, index, 1), 10) == 0 ? randomBits(recipe, index) : hotValue;
    case Distribution::Runs:
        return randomBits(recipe, index / runLength);
    case Distribution::Image:
        return imageFraction(recipe, index);
    case Distribution::Darts:
        return dartsFraction(randomBits(recipe, index));
    case Distribution::Sorted:
        return index * recipe.sortedStep;
    case Distribution::Binary:
        return randomBits(recipe, index) >> 63 == 0 ? 0 : ~uint64_t{0};
    case Distribution::Flat:
        return randomBits(recipe, index % recipe.channels);
    case Distribution::Relu: {
        const uint64_t bell = normalFraction(recipe, index);
        return bell >> 63 == 0 ? 0 : bell << 1;
    }
    default:
        return randomBits(recipe, index);
    }
}

/// The float `whole` × 2^`exponent`, rounded towards zero, so that a value below 1 stays below 1.
WARPTALLY_HOST_DEVICE uint64_t floatBits(const Encoding& encoding, uint64_t whole, int exponent) {
    if (whole == 0) {
        return 0;
    }
    const int biased = topBit(whole) + exponent + encoding.exponentBias();
    const int dropped = 63 - static_cast<int>(encoding.mantissaBits) + greater(1 - biased, 0);
    const uint64_t mantissa = dropped < 64 ? whole << (63 - topBit(whole)) >> dropped : 0;
    // The mantissa's leading bit adds the missing 1 to the exponent.
    return (static_cast<uint64_t>(greater(biased - 1, 0)) << encoding.mantissaBits) + mantissa;
}

} // namespace synthetic

/// The bits of sample `index`.
WARPTALLY_HOST_DEVICE std::uint64_t syntheticSample(const Recipe& recipe, std::uint64_t index) {
    using namespace synthetic;
    const Encoding& encoding = recipe.encoding;
    const bool spansType = recipe.alphabet == 0;
    const bool ranked = recipe.distribution == Distribution::Zipf || recipe.distribution == Distribution::Ramp;
    uint64_t symbol = 0;
    if (ranked) {
        // Floats get 2^16 steps from 0 to 1.
        const uint64_t ofType = encoding.isFloat() ? 65536 : encoding.lastFinite + (encoding.bytes == 8 ? 0 : 1);
        const uint64_t symbols = spansType ? ofType : recipe.alphabet;
        symbol = recipe.distribution == Distribution::Zipf ? zipfSymbol(recipe, index, symbols) : index % symbols;
    } else {
        const uint64_t fraction = fractionOf(recipe, index);
        if (spansType && encoding.isFloat()) {
            return floatBits(encoding, fraction, recipe.distribution == Distribution::Darts ? -63 : -64);
        }
        symbol = spansType ? fraction >> (64 - 8 * encoding.bytes) : highProduct(fraction, recipe.alphabet);
    }
    if (encoding.isFloat()) {
        return floatBits(encoding, symbol, spansType ? -16 : 0);
    }
    return spansType ? encoding.bitsOf(symbol) : symbol;
}

} // namespace warptally::kernels
