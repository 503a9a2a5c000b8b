// One line for each tensor of a file.
#pragma once

#include "engine/core/summary.h"
#include "engine/run/source.h"

#include <functional>

namespace warptally {

struct EntryRow {
    TensorInfo tensor;
    std::optional<Summary> summary = {}; ///< Nothing until it is read, or where it cannot be.

    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::string problem = {};

    /// The farthest finite value from the mean, in standard deviations.
    std::optional<double> peak() const;
};

using EntryRows = std::vector<EntryRow>;

/// Reads each tensor once, on the CPU. One that is damaged has a `problem`. Throws FileError or Cancelled.
EntryRows summarizeEntries(const std::string& path, const std::stop_token& stop,
                           const std::function<void(const EntryRows&)>& onPartial = {});

} // namespace warptally
