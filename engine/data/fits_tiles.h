#pragma once

#include "engine/data/fits_handle.h"

namespace warptally {

/// Refuses the current unit, a compressed image, where it fails its DATASUM or its Rice codes are damaged. CFITSIO
/// trusts those codes, and reads out of bounds on bad ones.
void requireSoundTiles(FitsHandle& fits, const std::stop_token& stop);

} // namespace warptally
