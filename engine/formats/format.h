// A file format describes itself. The file dialog, the desktop entry and Next in Folder take it from here.
#pragma once

#include "engine/dataset/container.h"
#include "engine/io/input_file.h"

namespace warptally {

/// How much of a file's start `Format::claims` sees.
inline constexpr std::size_t recognitionBytes = 4096;

inline bool readsBytes(const FileSource& source) {
    return source.raw.forced || source.raw.type;
}

/// How far into each of its files it reads. With a length, that is what is counted or recognised, so the input may have
/// no end.
inline std::uint64_t bytesNeeded(const FileSource& source) {
    const RawOptions& raw = source.raw;
    return raw.length ? std::max(raw.offset + std::min(*raw.length, ~raw.offset),
                                 std::uint64_t{readsBytes(source) ? 1 : recognitionBytes})
                      : ~std::uint64_t{0};
}

struct Format {
    std::string_view name = {};
    Content content = Content::Bytes;
    Container (*open)(const InputFile& file, const FileSource& source, const std::stop_token& stop) = nullptr;
    /// A file that is named so must be of this format, or of another that is known by its first bytes.
    std::vector<std::string_view> suffixes = {};
    std::vector<std::string_view> mimeTypes = {};
    /// A file that begins with one of these is of this format. If it then fails, it is damaged.
    std::vector<std::string_view> signatures = {};
    /// The same as a signature, for a format that fixed first bytes do not tell.
    bool (*claims)(std::string_view head, std::string_view suffix) = nullptr;
    std::vector<std::string_view> sharedSuffixes = {}; ///< Usual for it, but files of other kinds have them too.
    std::string_view entryNoun = {};                   ///< By default "tensor", "image" or "column".
    /// Whether a folder is one file of this format. `open` is then given the folder.
    bool (*claimsFolder)(const std::filesystem::path& folder) = nullptr;
    /// An option that describes raw data, such as an offset, makes its bytes be counted. Other formats refuse one.
    bool yieldsToRawOptions = false;
    bool hasOwnProcess = false; ///< Then it cannot show the start of a file that is still being unpacked.
};

/// The `open` of a format whose files hold one dataset, which `Open` gives.
template <auto Open>
Container openSingle(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    return containerOfPages({}, [file, source, stop](std::uint64_t) { return Open(file, source, stop); });
}

/// Thrown by `open` for a file that only begins like its format. Its bytes are counted instead, unless the
/// description is the name of another format.
struct OtherFormat : std::exception {
    explicit OtherFormat(std::string_view is) : description(is) {}

    std::string_view description; ///< As "a ZIP archive".
};

inline constexpr std::string_view cameraRawName = "camera raw";

#define FORMAT(name) Format name##Format();
#include "engine/formats/list.inc"
#undef FORMAT

} // namespace warptally
