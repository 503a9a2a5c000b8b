#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// Keeps what is read of compressed data that takes several passes, where that is at most a quarter of the free memory.
/// Other data is returned as it is. `counted` is the type that its samples get before they are counted.
std::shared_ptr<Dataset> decodedOnce(std::shared_ptr<Dataset> dataset, std::optional<SampleType> counted = {});

} // namespace warptally
