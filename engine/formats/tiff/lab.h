#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

/// CIELAB stores L unsigned, and a and b signed. `stored` gives all as u8 or u16, and the result has the signed type
/// that holds both.
std::unique_ptr<Dataset> withSignedChroma(std::unique_ptr<Dataset> stored);

} // namespace warptally
