// A file of a known format inside a compression, such as NAME.csv.gz. Other archives stay bytes.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/io/compression.h"
#include "engine/io/input_file.h"

namespace warptally {

struct PackedFile {
    const InputFile& file;
    const Compression& compression;
    std::string innerName;

    /// Offers glimpses of the start meanwhile. Throws FileError or Cancelled.
    InputFile unpack(const FileSource& source, const std::stop_token& stop) const;
};

std::optional<PackedFile> asPackedFile(const InputFile& file, const FileSource& source);

std::string withoutCompressionSuffix(const std::string& name);

} // namespace warptally
