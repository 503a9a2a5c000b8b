// Counts for a spreadsheet: a row for each bin, and a column for each channel.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// A channel of other data, counted in as many bins.
struct OtherColumn {
    const Result* result;
    unsigned channel;
};

/// The `others` follow, each with the name of its data.
std::string countTable(const Result& result, const std::vector<unsigned>& channels, char separator,
                       const std::vector<OtherColumn>& others = {});

} // namespace warptally
