// One reader a format. source.cpp has their order.
#pragma once

#include "engine/data/input_file.h"
#include "engine/data/source.h"

namespace warptally {

struct Reader {
    std::string_view name;
    /// A file that begins with one of these is this reader's. If it then fails, it is damaged, not of another format.
    std::vector<std::string_view> signatures;
    std::vector<std::string_view> extensions;
    std::unique_ptr<Dataset> (*open)(InputFile file, const FileSource& source, const std::stop_token& stop);
};

Reader pngReader();
Reader jpegReader();
Reader tiffReader();

std::unique_ptr<Dataset> openRaw(InputFile file, const RawOptions& options);

/// Throws UsageError where the source asks for a page past the last.
void requirePage(const FileSource& source, std::uint64_t pages);

} // namespace warptally
