// A kernel file's `histogram:` line takes options of `count`, so it is read here.
#pragma once

#include "app/options/count_options.h"
#include "engine/kernel_file/kernel_file.h"

namespace warptally {

class HistogramOptions {
public:
    void addTo(Options& options);
    /// Nothing where none of them was given. Throws UsageError.
    std::optional<KernelHistogram> histogram() const;

private:
    CountOptions m_count; ///< For the type and the bins.
    std::optional<Distribution> m_distribution;
    bool m_findsTallest = false;
};

/// A file with no such line counts what an assignment fixes, and one with a line that differs has a problem.
KernelFile kernelFileOf(const std::string& path, std::string text, const std::optional<KernelHistogram>& fixed = {});

} // namespace warptally
