// The commonest values, and how many different ones there are. Only finite values count, and the two zeros are one.
#pragma once

#include "engine/core/value_table.h"
#include "engine/dataset/dataset.h"

#include <stop_token>

namespace warptally {

/// Of all channels together.
inline constexpr std::uint64_t maxDistinctValues = 1 << 24;

struct TopValues {
    std::uint64_t distinct = 0;
    std::vector<ValueTable::Occurrence> commonest; ///< The lower value comes first in a tie.
};

TopValues topValuesOf(const ValueTable& values, unsigned channel, std::size_t most);
/// For each of `channels`, in one pass. Throws UsageError past `maxDistinctValues`, FileError or Cancelled.
std::vector<TopValues> findTopValues(Dataset& dataset, const std::vector<unsigned>& channels, std::size_t most,
                                     const std::stop_token& stop);

} // namespace warptally
