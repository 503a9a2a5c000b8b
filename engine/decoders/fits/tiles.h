// FITS images with tile compression.
#pragma once

#include "engine/dataset/chunks.h"
#include "engine/decoders/fits/handle.h"

namespace warptally {

/// The stored numbers of the current HDU, which must stay the current one.
std::unique_ptr<Chunks> openFitsTiles(FitsHandle& fits, SampleType type);

} // namespace warptally
