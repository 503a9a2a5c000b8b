#pragma once

#include "engine/core/value_grid.h"
#include "engine/dataset/dataset.h"

#include <stop_token>

namespace warptally {

/// The grid of one channel, or of all, from at most 65,536 samples in 16 places. Data that is on none shows that in the
/// first. A grid only guides the bins, so a wrong one costs no count. Throws FileError or Cancelled.
ValueGrid findGrid(Dataset& dataset, std::optional<unsigned> channel, const std::stop_token& stop);

} // namespace warptally
