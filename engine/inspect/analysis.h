// Percentiles and findings. Neither depends on the bins.
#pragma once

#include "engine/core/progress.h"
#include "engine/dataset/subset.h"
#include "engine/inspect/findings.h"

namespace warptally {

struct Analysis {
    std::vector<Profile> profiles; ///< For each channel, or none.
    std::vector<Finding> findings;
    bool estimated = false; ///< The percentiles are still being refined.
};

/// What can be said without reading the data again.
Analysis analyzeCounts(const CountedData& counts);

/// Whether `analyzeData` has more to say.
bool needsData(const CountedData& counts);

/// All of it, also the pages that each finding is on. The profiles may be `known` already. Throws FileError or
/// Cancelled.
Analysis analyzeData(const CountedData& counts, const std::shared_ptr<Dataset>& whole, const Subset& subset,
                     const Progress<Analysis>& progress = {}, const std::optional<std::vector<Profile>>& known = {});

} // namespace warptally
