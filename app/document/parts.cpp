#include "app/document/parts.h"

#include "engine/core/wording.h"

namespace warptally {

FileSource forAnyEntry(const FileSource& file) {
    FileSource kept{file.path};
    kept.asTable = file.asTable;
    kept.decimal = file.decimal;
    kept.lines = file.lines;
    kept.otherPaths = file.otherPaths;
    return kept;
}

void chooseEntry(Request& request, const std::string& name) {
    if (auto* const file = std::get_if<FileSource>(&request.source); file != nullptr && file->selection.entry != name) {
        *file = forAnyEntry(*file);
        file->selection.entry = name;
        request.bins = {};
        request.channel.reset();
    }
}

void choosePage(Request& request, std::optional<std::uint64_t> page) {
    if (auto* const file = std::get_if<FileSource>(&request.source)) {
        file->selection.allPages = !page;
        file->selection.page = page;
    }
}

std::optional<std::uint64_t> pageAskedFor(const FileSource& file, const DatasetInfo& info) {
    const Selection& selection = file.selection;
    const bool all = selection.allPages || info.files > 1 || (info.content == Content::Array && !selection.page);
    return all ? std::nullopt : std::optional(selection.page.value_or(0));
}

void chooseChannelAxis(Request& request, std::optional<std::int64_t> axis) {
    auto* const file = std::get_if<FileSource>(&request.source);
    if (file != nullptr && (axis != file->selection.channelAxis || file->raw.channels != 1)) {
        file->selection = {file->selection.entry, axis};
        file->raw = {};
        file->mask.reset();
        file->subset.roi.reset();
        request.channel.reset();
    }
}

FileSource wayOfReading(const Result& result) {
    const auto* const read = std::get_if<FileSource>(&result.request.source);
    FileSource file = read != nullptr ? *read : FileSource{};
    const DatasetInfo& info = result.source;
    // A column with no header has only a number, and its channel is not named after it.
    if (!file.selection.entry && info.entries.size() > 1 &&
        (info.content != Content::Table || info.channels[0].name == printable(info.entry))) {
        file.selection.entry = info.entry;
    }
    return file;
}

} // namespace warptally
