// Decodes a TIFF strip in constant memory. libtiff cannot: as it is usually built, it first loads all of the strip's
// compressed bytes, even to give one row.
#pragma once

#include "engine/io/file_bytes.h"

namespace warptally {

enum class StripCodec { None, Deflate, Lzw, PackBits };

/// Failures are DecodeError or FileError.
class StripStream {
public:
    virtual ~StripStream() = default;

    /// Fills all of `target` with the next bytes.
    virtual void read(std::span<std::byte> target) = 0;
    /// Returns false where bytes can only be passed by reading them.
    virtual bool skip(std::uint64_t /*bytes*/) { return false; }
    /// After the last byte: verifies the checksum, where there is one.
    virtual void finish() {}
};

std::unique_ptr<StripStream> openStripStream(SharedFile file, std::uint64_t offset, std::uint64_t bytes,
                                             StripCodec codec);

} // namespace warptally
