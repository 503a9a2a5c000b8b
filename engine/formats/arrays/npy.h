// The header of a NumPy array, in a file of its own or in an archive.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/file_bytes.h"

#include <functional>

namespace warptally {

struct NpyHeader {
    Entry entry;
    SampleType type = SampleType::U8; ///< Where the entry is countable.
    bool bigEndian = false;
    bool isUntyped = false;  ///< Then `type` is a guess.
    std::uint64_t bytes = 0; ///< Of the header itself.

    DatasetInfo infoFor(const std::string& path, const std::string& format) const;
    std::uint64_t dataBytes() const { return cappedProduct(elementsOf(entry.axes), bytesOf(type)); }
};

/// `take` gives the next bytes of the array, or fewer at its end. `file` is for messages. Throws DecodeError.
NpyHeader readNpyHeader(const InputFile& file, const std::function<std::string(std::uint64_t count)>& take);

} // namespace warptally
