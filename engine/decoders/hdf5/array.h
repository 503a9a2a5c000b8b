// One dataset of an HDF5 file.
#pragma once

#include "engine/decoders/decoder.h"
#include "engine/decoders/hdf5/handle.h"

namespace warptally {

/// Without its name.
Entry hdf5EntryOf(hid_t dataset, bool isNetcdf);

/// `root` is the file that was opened. The dataset may be in another.
Decoded openHdf5Array(Hdf5Handle dataset, const InputFile& file, hid_t root, bool isNetcdf, bool again);

} // namespace warptally
