// What a TIFF says about its values, gathered from the tags of GDAL, ImageJ and Molecular Dynamics.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/tiff/chain.h"

namespace warptally {

struct TiffDeclarations {
    std::array<std::uint64_t, 3> samples{}; ///< The number, bits and format of those that it speaks of.
    std::optional<std::string> noData;      ///< As it is written, like the two that follow.
    std::optional<std::string> gdalMetadata;
    std::optional<std::string> imageJ;
    std::optional<Declared> gel;
};

// These two throw DecodeError where such a tag is cut short.
TiffDeclarations firstTiffDeclarations(const InputFile& file, const std::vector<TiffDirectory>& directories);
/// What a directory lacks, it takes from the picture that it is a reduced copy of, and then from the file's first,
/// where those have samples like its own. A mask has none.
TiffDeclarations tiffDeclarationsOf(const InputFile& file, const std::vector<TiffDirectory>& directories,
                                    std::uint64_t directory, const TiffDeclarations& first);

/// Sets `declared`, and adds notices for what cannot be declared.
void declare(const TiffDeclarations& declarations, DatasetInfo& info);

/// For a palette picture that gives its colours, to which nothing applies that was declared of its indexes.
void withdrawDeclarations(DatasetInfo& info);

/// Of a page whose channels are these planes.
void declareAsPlanesDo(DatasetInfo& page, const std::vector<std::unique_ptr<Dataset>>& planes);

} // namespace warptally
