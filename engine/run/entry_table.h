// One line for each entry of a file.
#pragma once

#include "engine/core/progress.h"
#include "engine/core/summary.h"
#include "engine/dataset/entry.h"

namespace warptally {

struct EntryRow {
    Entry entry;
    std::optional<Summary> summary = {}; ///< Nothing until it is read, or where it cannot be.

    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::string problem = {};
};

using EntryRows = std::vector<EntryRow>;

/// Reads each array of a file once, on the CPU. One that is damaged has a `problem`. Throws FileError or Cancelled.
EntryRows summarizeEntries(const std::string& path, const Progress<EntryRows>& progress = {});

} // namespace warptally
