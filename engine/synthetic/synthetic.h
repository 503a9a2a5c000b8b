// Data made from a seed, the same on the CPU and on the GPU.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/dataset/dataset.h"

namespace warptally {

using kernels::Distribution;
using kernels::Generator;

inline constexpr std::array allDistributions{
    Distribution::Uniform, Distribution::Constant, Distribution::Normal, Distribution::Zipf,  Distribution::Hot90,
    Distribution::Runs,    Distribution::Ramp,     Distribution::Image,  Distribution::Darts, Distribution::Sorted,
    Distribution::Binary,  Distribution::Flat,     Distribution::Relu};

struct Synthetic {
    Distribution distribution = Distribution::Uniform;
    SampleType type = SampleType::U8;
    std::uint64_t samples = 0;
    /// Samples are the whole numbers below this. With zero, integers span their type, and floats 0 to 1 (darts 0 to 2).
    std::uint64_t alphabet = 0;
    std::uint64_t seed = 1;
    Generator generator = Generator::Threefry2x64;
    unsigned channels = 1; ///< Deals the samples out to this many channels.

    bool operator==(const Synthetic&) const = default;
};

std::string_view nameOf(Distribution distribution);
std::string_view nameOf(Generator generator);
// These throw UsageError.
Distribution distributionNamed(std::string_view name);
Generator generatorNamed(std::string_view name);

/// The largest alphabet whose symbols the type holds exactly.
std::uint64_t largestAlphabet(SampleType type);

/// What the samples can span, without its upper end.
Interval rangeOf(const Synthetic& synthetic);
/// Over that range: a bin for each symbol of an alphabet that has few enough, and otherwise 256.
BinOptions naturalBins(const Synthetic& synthetic);

/// Throws UsageError.
std::unique_ptr<Dataset> openSynthetic(const Synthetic& synthetic);

} // namespace warptally
