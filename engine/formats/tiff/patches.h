// Where libtiff is shown other bytes than the file has.
#pragma once

#include "engine/formats/tiff/tags.h"

#include <vector>

namespace warptally {

struct TiffPatch {
    std::uint64_t offset = 0;
    std::string bytes;
};

/// Those that make this directory the file's first, and that mend where Zeiss's LSM departs from TIFF. Moving a handle
/// from one directory to another would cost some versions of libtiff a search through all that it has seen.
std::vector<TiffPatch> tiffPatchesFor(TiffTags& tags);

/// To `bytes`, which were read from this offset.
void applyPatches(const std::vector<TiffPatch>& patches, std::uint64_t offset, std::span<std::byte> bytes);

} // namespace warptally
