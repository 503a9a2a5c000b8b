// The general-purpose compressions, of whole files and of chunks.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace warptally {

class Unpacker {
public:
    /// `End` is that of a stream, whose checksum was right.
    enum Outcome { More, End, Damaged };

    Unpacker() = default;
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;
    virtual ~Unpacker() = default;

    /// Takes what it uses off the start of each. Both must be shorter than 4 GiB.
    virtual Outcome unpack(std::string_view& packed, std::span<std::byte>& target) = 0;
};

struct Compression {
    std::string_view name;
    std::string_view suffix;
    std::string_view signature;
    std::string_view library;
    std::unique_ptr<Unpacker> (*start)(); ///< Null where this build lacks the library.
};

std::span<const Compression> allCompressions();
/// "gzip", which also reads zlib's streams, "zstd", "xz" or "bzip2".
const Compression& compressionNamed(std::string_view name);
/// Of a file that begins so, or null.
const Compression* compressionOf(std::string_view head);

/// Unpacks streams that follow one another, and returns how many bytes they give. Nothing where one is damaged or cut
/// short, or `target` is too small.
std::optional<std::size_t> unpackAll(const Compression& compression, std::string_view packed,
                                     std::span<std::byte> target);

} // namespace warptally
