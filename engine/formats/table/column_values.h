#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/spill_buffer.h"

namespace warptally {

/// The numbers of a column. They are kept as integers until one is none, and those are converted when they are read.
struct ColumnValues {
    SpillBuffer bits;
    std::uint64_t integers = 0; ///< How many of the first are.
    bool integersAreSigned = true;

    std::uint64_t size() const { return bits.size() / sizeof(std::uint64_t); }
    /// As `type`.
    void read(std::uint64_t first, std::uint64_t count, SampleType type, std::byte* target) const;
};

/// Of the first `info.pixels`.
std::unique_ptr<Dataset> openColumnValues(DatasetInfo info, ColumnValues values);

} // namespace warptally
