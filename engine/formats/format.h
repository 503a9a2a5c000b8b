// One reader a format. source.cpp has their order.
#pragma once

#include "engine/dataset/container.h"
#include "engine/io/input_file.h"

namespace warptally {

/// How much of a file's start `Reader::claims` sees.
inline constexpr std::size_t recognitionBytes = 4096;

struct Reader {
    std::string_view name;
    /// A file that begins with one of these is this reader's. If it then fails, it is damaged, not of another format.
    std::vector<std::string_view> signatures;
    std::vector<std::string_view> extensions;
    std::unique_ptr<Dataset> (*open)(InputFile file, const FileSource& source, const std::stop_token& stop);
    /// The same as a signature, for a format that fixed first bytes do not tell.
    bool (*claims)(std::string_view head, std::string_view extension) = nullptr;
    bool takesChannels = false;
    TensorList (*list)(InputFile file, const std::stop_token& stop) = nullptr; ///< For a format of named arrays.
};

/// The `open` of a reader that has a `list`.
template <auto List>
std::unique_ptr<Dataset> openFromList(InputFile file, const FileSource& source, const std::stop_token& stop) {
    return List(std::move(file), stop).openChosen(source);
}

Reader pngReader();
Reader jpegReader();
Reader tiffReader();
Reader webpReader();
Reader gifReader();
Reader bmpReader();
Reader pnmReader();
Reader exrReader();
Reader fitsReader();
Reader npyReader();
Reader npzReader();
Reader safetensorsReader();
Reader audioReader();
Reader flacReader();
/// Text has no signature, so this one is asked last, and its extensions are enough.
Reader tableReader();

std::unique_ptr<Dataset> openRaw(InputFile file, const RawOptions& options);

/// Throws UsageError where the source asks for a page past the last.
void requirePage(const FileSource& source, std::uint64_t pages);

} // namespace warptally
