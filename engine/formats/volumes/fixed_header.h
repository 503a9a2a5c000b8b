#pragma once

#include "engine/core/sample_view.h"
#include "engine/io/file_bytes.h"

namespace warptally {

/// A header whose fields have fixed places, in either byte order.
struct FixedHeader {
    std::string bytes;
    bool bigEndian = false;

    /// Bytes past the end read as zero.
    template <class Number>
    Number at(std::size_t offset) const {
        const std::uint64_t bits = (bigEndian ? bigAt : littleAt)(bytes, offset, sizeof(Number));
        return wordAt<Number>(reinterpret_cast<const std::byte*>(&bits), 0);
    }
};

} // namespace warptally
