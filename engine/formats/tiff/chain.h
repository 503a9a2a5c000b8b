// Lists a TIFF's directories by following their offsets. libtiff parses each that it passes, which takes seconds for a
// long stack.
#pragma once

#include "engine/io/input_file.h"

#include <optional>
#include <vector>

namespace warptally {

struct TiffDirectory {
    std::uint64_t offset = 0;
    bool derived = false; ///< A reduced copy of another, or a mask.
    /// Directories of one kind agree in every tag that bears on size, type and channels. One that is sparse or has
    /// SubIFDs is a kind of its own, so that it is opened for its notices.
    std::uint32_t kind = 0;
};

/// At least one. Without `withKinds`, only the offsets are filled in. Throws DecodeError where the chain leaves the
/// file or loops.
std::vector<TiffDirectory> tiffDirectories(const InputFile& file, bool withKinds, const std::stop_token& stop);

struct TiffTag {
    std::uint64_t count = 0;
    std::uint64_t value = 0; ///< Of a tag that has one whole number.
};

/// For tags that libtiff does not know, or knows only with some codecs.
std::optional<TiffTag> tiffTagOf(const InputFile& file, std::uint64_t directory, std::uint16_t tag);
/// The same for a short text.
std::optional<std::string> tiffTextOf(const InputFile& file, std::uint64_t directory, std::uint16_t tag);

/// Whether these directories, and those chained to them, can be read and are marked as reduced copies or masks.
bool areAllDerived(const InputFile& file, std::span<const std::uint64_t> directories);

/// Where a directory and the values of its tags end. Nothing where the file has other directories.
std::optional<std::uint64_t> endOfOnlyDirectory(const InputFile& file, std::uint64_t directory);

} // namespace warptally
