// The inputs that a kernel file is tried on. All their samples lie inside its range.
#pragma once

#include "engine/kernel_file/kernel_file.h"
#include "engine/trace/experiment.h"

namespace warptally {

struct Trial {
    enum Pattern { Random, UpperHalf, Lowest, Highest, Ramp, Runs };

    std::uint64_t samples = 0;
    Pattern pattern = Random;
    unsigned sms = 2; ///< What the launch line's `sms` is.
    std::uint64_t seed = 1;

    /// "257 random samples"
    std::string description() const;
    bool operator==(const Trial&) const = default;
};

/// For a race: whole numbers where the range is of those, so that none lies outside. Otherwise the type's usual ones.
Synthetic syntheticFor(const KernelHistogram& histogram);

/// Throws UsageError.
Trial::Pattern patternNamed(std::string_view name);

/// Floats keep away from the edges, where a kernel's own rounding may rightly differ. Throws Fault where no value of
/// the type lies in the range.
TraceInput inputOf(const Trial& trial, const KernelHistogram& histogram);

} // namespace warptally
