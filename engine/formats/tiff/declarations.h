// What a TIFF says about its values, gathered from the tags of GDAL, ImageJ and Molecular Dynamics.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/formats/tiff/chain.h"

namespace warptally {

struct TiffDeclarations {
    std::optional<std::string> noData; ///< As it is written, like the two that follow.
    std::optional<std::string> gdalMetadata;
    std::optional<std::string> imageJ;
    std::optional<Declared> gel;
};

/// What a directory lacks, it takes from the picture that it is a reduced copy of, and then from the file's first,
/// where those have samples like its own. A mask has none. Throws DecodeError where such a tag is cut short.
TiffDeclarations tiffDeclarationsOf(const InputFile& file, const std::vector<TiffDirectory>& directories,
                                    std::uint64_t directory);

/// Sets `declared`, and adds notices for what cannot be declared.
void declare(const TiffDeclarations& declarations, DatasetInfo& info);

/// For a palette picture that gives its colours, to which nothing applies that was declared of its indexes.
void withdrawDeclarations(DatasetInfo& info);

/// Of a page whose channels are these planes.
void declareAsPlanesDo(DatasetInfo& page, const std::vector<std::unique_ptr<Dataset>>& planes);

} // namespace warptally
