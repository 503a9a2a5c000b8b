// A file that is compressed as a whole with gzip.
#pragma once

#include "engine/data/file_bytes.h"

#include <string_view>

namespace warptally {

/// Up to `count` bytes of what a file that begins with `head` unpacks to. Empty where it is not gzip.
std::string gunzippedStart(std::string_view head, std::size_t count);

/// Unpacks it to a temporary file that goes by the same path, in constant memory. Throws DecodeError where it is cut
/// short, fails its checksum or gives more than `mostBytes`; FileError or Cancelled. While that copy is in use, the
/// same file gets it again, so that turning a page does not unpack all pages.
SharedFile gunzipped(InputFile file, std::uint64_t mostBytes, const std::stop_token& stop);

} // namespace warptally
