// A user's own kernel: ordinary CUDA device code, with its launches in comments. docs/kernels.md has the contract.
#pragma once

#include "engine/core/bin_spec.h"
#include "engine/io/text_file.h"
#include "engine/synthetic/synthetic.h"
#include "kernels/ptx/problem.h"

#include <cctype>

namespace warptally {

using kernels::ptx::Fault;
using kernels::ptx::Problem;

inline constexpr std::size_t maxKernelFileBytes = 256 << 10;
inline constexpr unsigned maxKernelBins = 1 << 20;

/// What a kernel counts.
struct KernelHistogram {
    SampleType type = SampleType::U8;
    BinSpec bins = BinSpec::even(256, 0, 256, UpperEnd::Open);
    /// The only input that it is given, so that it may make the samples itself.
    std::optional<Distribution> distribution = {};
    /// It also leaves the number of the tallest bin, the lowest in a tie, in the first word of scratch memory.
    bool findsTallest = false;

    /// "u8 samples in 256 bins from 0 to 256"
    std::string description() const;
    /// Throws Declined for another count. Its last edge may be closed, because samples on it never reach the kernel.
    void require(const std::string& kernel, const KernelHistogram& asked) const;
    bool operator==(const KernelHistogram&) const = default;
};

struct KernelFile {
    std::string name; ///< Without its folder.
    std::string text;
    KernelHistogram histogram = {};
    std::optional<Problem> problem = {}; ///< Of reading it, or of its `histogram:` line.
    std::string ptx = {};                ///< Where it is compiled already. It then needs no compiler.

    bool operator==(const KernelFile&) const = default;
};

/// Throws FileError.
inline std::string readKernelText(const std::string& path) {
    return readSmallText(path, maxKernelFileBytes, "a kernel file");
}

inline bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// A line such as `// launch: count<<<4, 64>>>(in, n, out)`.
struct Directive {
    std::string text; ///< After the colon.
    unsigned line = 0;
};

std::vector<Directive> directivesIn(std::string_view source, std::string_view key);

/// The first line with host code, or zero.
unsigned hostCodeLineOf(std::string_view source);
/// One that suits the file's first kernel, as far as its parameters tell.
std::string suggestedLaunchLine(std::string_view source);
/// Empty where its definition is not found.
std::vector<std::string> parameterNamesOf(std::string_view source, std::string_view kernel);
/// The second length of `array[…][…]`, where it is a number or the name of one. Otherwise zero.
std::uint64_t rowLengthOf(std::string_view source, std::string_view array);

} // namespace warptally
