#pragma once

#include "engine/core/method.h"

namespace warptally {

/// From the GTX 580 to the H100, with what occupancy depends on. The figures are NVIDIA's.
const std::vector<DeviceProperties>& knownCards();

} // namespace warptally
