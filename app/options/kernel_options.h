// A kernel file's `histogram:` line takes options of `count`, so it is read here.
#pragma once

#include "app/options/count_options.h"
#include "engine/kernel_file/kernel_file.h"

namespace warptally {

/// The type and the bins, in the fields that `count` keeps them in.
void addHistogramOptions(Options& options, CountOptions& count);
/// Nothing where none of them was given. Throws UsageError.
std::optional<KernelHistogram> histogramOf(const CountOptions& count);

/// A file with no such line counts what an assignment fixes, and one with a line that differs has a problem.
KernelFile kernelFileOf(const std::string& path, std::string text, const std::optional<KernelHistogram>& fixed = {});

/// Whole numbers where the range is of those, so that none lies outside. Otherwise the type's usual ones.
Synthetic syntheticFor(const KernelHistogram& histogram);

} // namespace warptally
