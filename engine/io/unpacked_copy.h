// A file that is compressed as a whole, such as a .csv.gz.
#pragma once

#include "engine/io/compression.h"
#include "engine/io/file_bytes.h"

#include <functional>

namespace warptally {

inline constexpr std::uint64_t maxUnpackedBytes = std::uint64_t{16} << 30;

/// Up to `count` bytes of what a file that begins with `head` unpacks to. Empty where that cannot be told.
std::string unpackedStart(std::string_view head, std::size_t count);

/// Sees the copy as it grows. `share` is of the packed file.
using UnpackWatcher = std::function<void(const std::shared_ptr<platform::File>& copy, double share)>;

/// Unpacks it to a temporary file that goes by the same path, in constant memory. Throws DecodeError where it is cut
/// short, fails its checksum or gives more than `mostBytes`; FileError or Cancelled. While that copy is in use, the
/// same file gets it again, so that turning a page does not unpack all pages.
InputFile unpackedCopy(const InputFile& file, const Compression& compression, const std::stop_token& stop,
                       const UnpackWatcher& watch = {}, std::uint64_t mostBytes = maxUnpackedBytes);

} // namespace warptally
