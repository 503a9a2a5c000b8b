#pragma once

#include "engine/decoders/zarr/metadata.h"

namespace warptally {

/// The samples of the array in that folder of the store. Unless it is opened `again`, its files are counted first, and
/// `info` gets a notice of those that are missing.
std::unique_ptr<Chunks> openZarrChunks(const LinkedFiles& store, const std::filesystem::path& folder,
                                       const ZarrArray& array, DatasetInfo& info, bool again);

} // namespace warptally
