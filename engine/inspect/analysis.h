// Percentiles and findings. Neither depends on the bins.
#pragma once

#include "engine/inspect/findings.h"
#include "engine/inspect/whole_data.h"

namespace warptally {

struct Analysis {
    std::vector<Profile> profiles; ///< For each channel, or none.
    std::vector<Finding> findings;
    bool estimated = false; ///< The percentiles are still being refined.
};

/// What can be said without reading the data again.
Analysis analyzeCounts(const Evidence& evidence);

/// Whether `analyzeData` has more to say.
bool needsData(const Evidence& evidence);

/// All of it, also the pages that each finding is on. Throws FileError or Cancelled.
Analysis analyzeData(const Evidence& evidence, const WholeData& data, const Focus& focus, const std::stop_token& stop,
                     const std::function<void(const Analysis&)>& onEstimate = {});

} // namespace warptally
