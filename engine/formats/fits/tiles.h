// FITS images with tile compression.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/fits/handle.h"

namespace warptally {

/// For the header at this offset, before CFITSIO moves to it: the library divides by some of its numbers unseen.
void requireSoundTileKeywords(const InputFile& file, std::uint64_t offset, const std::stop_token& stop);

/// The stored numbers of the current unit. Its DATASUM is verified now, and the codes of a tile
/// before it is first decoded.
std::unique_ptr<Dataset> openFitsTiles(DatasetInfo info, std::shared_ptr<FitsHandle> fits);

} // namespace warptally
