// Mask bands: directories that follow a picture, and are 0 where it has no data.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/tiff/chain.h"

#include <map>
#include <set>

namespace warptally {

/// By the numbers of directories.
struct TiffMasks {
    std::map<std::uint64_t, std::uint64_t> ofPicture; ///< A reduced copy has a mask of its own.
    std::set<std::uint64_t> unusable; ///< Pictures whose mask has another size, several channels or over 8 bits.
};

TiffMasks tiffMasksOf(const InputFile& file, const std::vector<TiffDirectory>& directories);

/// One channel of bytes whatever the depth of `band`, so that the masks of all pages agree. With no band, it is 1
/// everywhere.
std::unique_ptr<Dataset> asTiffMask(const std::string& path, const TiffDirectory& picture,
                                    std::unique_ptr<Dataset> band);

} // namespace warptally
