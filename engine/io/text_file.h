// Files of text: their encoding and their lines.
#pragma once

#include "engine/io/input_file.h"

#include <optional>
#include <vector>

namespace warptally {

/// From UTF-8, UTF-16 or Windows-1252, without a byte-order mark. Nothing where the bytes are not text.
std::optional<std::string> asUtf8(std::string bytes);

/// In UTF-8, with a line feed at the end of each line. Throws FileError; past `mostBytes`, its message calls the file
/// `what`.
std::string readSmallText(const std::string& path, std::size_t mostBytes, const std::string& what);

/// In lower case, for the alphabets that have one, so that names compare in any letter case.
std::string foldedName(std::string_view name);

/// Of the line end that `text` starts with. Python's csv module on Windows can write two returns before the feed.
inline std::size_t lineEndBytes(std::string_view text) {
    return text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1);
}

/// At most 500 lines of 300 bytes, in UTF-8. Throws FileError.
std::vector<std::string> firstLinesOf(const InputFile& file);

} // namespace warptally
