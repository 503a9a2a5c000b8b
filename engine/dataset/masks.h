#pragma once

#include "engine/dataset/dataset.h"

#include <stop_token>

namespace warptally {

/// Gives `mask` a pixel for each of `data`. It has all of its pages: one, or as many as the entry of `data`. Throws
/// UsageError for another shape, or several channels.
std::shared_ptr<Dataset> fittedMask(std::shared_ptr<Dataset> mask, const DatasetInfo& data,
                                    const std::stop_token& stop);

} // namespace warptally
