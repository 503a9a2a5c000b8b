// The inputs on which every method must agree with `reference`.
#pragma once

#include "engine/core/bin_spec.h"
#include "tests/support/files.h"

#include <map>

namespace warptally::tests {

struct ConformanceCase {
    std::string name;
    SampleType type;
    BinSpec bins;
    Bytes data;
    unsigned channels = 1;
    unsigned skipped = 0; ///< Samples before the first that counts, which misalign it.
    std::uint64_t rows = 1;
    unsigned gap = 0; ///< Samples between rows that do not count.
    bool ownLaunch =
        false; ///< Leaves grid and block to the method. Otherwise they are small, so that loops turn often.

    /// Of a copy of `data` at `base`.
    SampleView view(const std::byte* base, bool onDevice) const;
};

/// Each group's name and its cases. "few" is the small subset for tools that slow a kernel a hundredfold.
const std::map<std::string, std::vector<ConformanceCase>>& conformanceGroups();

} // namespace warptally::tests
