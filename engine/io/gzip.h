// What is compressed with gzip: a whole file, or a piece of one.
#pragma once

#include "engine/io/file_bytes.h"

#include <optional>
#include <string_view>

namespace warptally {

/// Up to `count` bytes of what a file that begins with `head` unpacks to. Empty where it is not gzip.
std::string gunzippedStart(std::string_view head, std::size_t count);

/// How many bytes the first member of `packed` gives. Nothing where it is damaged, or gives more than `most`.
std::optional<std::uint64_t> gunzippedBytes(std::string_view packed, std::uint64_t most);

/// Unpacks it to a temporary file that goes by the same path, in constant memory. Throws DecodeError where it is cut
/// short, fails its checksum or gives more than `mostBytes`; FileError or Cancelled. While that copy is in use, the
/// same file gets it again, so that turning a page does not unpack all pages.
SharedFile gunzipped(InputFile file, std::uint64_t mostBytes, const std::stop_token& stop);

} // namespace warptally
