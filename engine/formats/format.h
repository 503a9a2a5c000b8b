// A file format describes itself. The file dialog, the desktop entry and Next in Folder take it from here.
#pragma once

#include "engine/dataset/container.h"
#include "engine/io/input_file.h"

namespace warptally {

/// How much of a file's start `Format::claims` sees.
inline constexpr std::size_t recognitionBytes = 4096;

struct Format {
    std::string_view name;
    Content content;
    Container (*open)(const InputFile& file, const FileSource& source, const std::stop_token& stop);
    /// A file that is named so must be of this format, or of another that is known by its first bytes.
    std::vector<std::string_view> suffixes;
    std::vector<std::string_view> mimeTypes;
    /// A file that begins with one of these is of this format. If it then fails, it is damaged.
    std::vector<std::string_view> signatures = {};
    /// The same as a signature, for a format that fixed first bytes do not tell.
    bool (*claims)(std::string_view head, std::string_view suffix) = nullptr;
    std::vector<std::string_view> sharedSuffixes = {}; ///< Usual for it, but files of other kinds have them too.
};

/// The `open` of a format whose files hold one dataset, which `Open` gives.
template <auto Open>
Container openSingle(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    return containerOfPages({}, [file, source, stop](std::uint64_t) { return Open(file, source, stop); });
}

/// Thrown by `open` for a file that only begins like its format. Its bytes are counted instead.
struct OtherFormat : std::exception {
    explicit OtherFormat(std::string_view is) : description(is) {}

    std::string_view description; ///< As "a camera raw file".
};

#define FORMAT(name) Format name##Format();
#include "engine/formats/list.inc"
#undef FORMAT

} // namespace warptally
