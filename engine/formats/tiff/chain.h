// Lists a TIFF's directories by following their offsets. libtiff parses each that it passes, which takes seconds for a
// long stack.
#pragma once

#include "engine/io/input_file.h"

#include <optional>
#include <vector>

namespace warptally {

struct TiffDirectory {
    std::uint64_t offset = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    bool reduced = false; ///< Marked as a thumbnail or a reduced copy.
    bool mask = false;
    /// Directories of one kind agree in every tag that bears on size, type and channels. One that is sparse, has
    /// SubIFDs or declares something about its values is a kind of its own, so that it is opened for that.
    std::uint32_t kind = 0;
    std::uint64_t original = 0; ///< The number of the last directory up to this one that is not derived.

    bool isDerived() const { return reduced || mask; }
    bool hasSizeOf(const TiffDirectory& other) const { return width == other.width && height == other.height; }
};

/// At least one. Without `withKinds`, all are of kind 0. Throws DecodeError where the chain leaves the file or loops.
std::vector<TiffDirectory> tiffDirectories(const InputFile& file, bool withKinds, const std::stop_token& stop);

/// Whether these directories, and those chained to them, can be read and are marked as reduced copies or masks.
bool areAllDerived(const InputFile& file, std::span<const std::uint64_t> directories);

/// Where a directory and the values of its tags end. Nothing where the file has other directories.
std::optional<std::uint64_t> endOfOnlyDirectory(const InputFile& file, std::uint64_t directory);

} // namespace warptally
