#pragma once

#include "kernels/runtime/encoding.h"

namespace warptally::kernels {

enum class Distribution {
    Uniform,
    Constant,
    Normal,
    Zipf,
    Hot90,
    Runs,
    Ramp,
    Image,
    Darts,
    Sorted,
    Binary,
    Flat,
    Relu
};
enum class Generator { Threefry2x64, Threefry2x32 };

/// The row length, in samples, of the picture that Distribution::Image draws.
inline constexpr unsigned syntheticImageWidth = 4096;

/// With a sample's index, all that decides its value.
struct Recipe {
    Distribution distribution = Distribution::Uniform;
    Generator generator = Generator::Threefry2x64;
    Encoding encoding;
    /// Samples are the whole numbers below this. With zero, integers span their type, and floats 0 to 1.
    std::uint64_t alphabet = 0;
    std::uint64_t seed = 0;
    unsigned channels = 1;
    std::uint64_t sortedStep = 0; ///< Distribution::Sorted rises by this fraction of 2^64 with each sample.
};

} // namespace warptally::kernels
