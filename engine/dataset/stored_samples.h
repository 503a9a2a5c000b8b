// Samples that lie in a file uncompressed. They stream, so their number is no limit.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/file_bytes.h"

namespace warptally {

struct Storage {
    std::uint64_t offset = 0;
    bool bigEndian = false;
    std::uint64_t stride = 0; ///< Bytes from row to row of a picture. Zero where nothing lies between them.
    bool bottomUp = false;    ///< The last row comes first. It needs a stride.
};

/// The caller has made sure that the file holds them all.
std::unique_ptr<Dataset> openStored(DatasetInfo info, SharedFile file, Storage storage);

void swapBytes(std::span<std::byte> samples, unsigned sampleBytes);

} // namespace warptally
