// Counts for a spreadsheet: a row for each bin, and a column for each channel.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Where `overlay` is not null, its channels follow, with its file's name. It must have the same bins.
std::string countTable(const Result& result, const std::vector<unsigned>& channels, char separator,
                       const Result* overlay = nullptr);

/// The channel of `overlay` that goes with this one of `result`: by name, or else by number.
std::optional<unsigned> counterpartOf(const Result& result, unsigned channel, const Result& overlay);

} // namespace warptally
