#include "engine/run/open_source.h"

#include "engine/core/errors.h"

namespace warptally {

FileStamp stampOf(const Source& source) {
    const auto* const file = std::get_if<FileSource>(&source);
    std::error_code gone;
    if (file == nullptr || file->path == "-" || !std::filesystem::is_regular_file(file->path, gone)) {
        return {};
    }
    return {std::filesystem::file_size(file->path, gone), std::filesystem::last_write_time(file->path, gone)};
}

std::shared_ptr<Dataset> OpenSource::dataset(const std::stop_token& stop) const {
    if (shared) {
        return shared;
    }
    const auto& [source, stamp, was] = *description;
    std::shared_ptr<Dataset> again = openWhole(source, stop);
    const DatasetInfo& now = again->info();
    if (stampOf(source) != stamp || now.type != was.type || now.channels != was.channels || now.pixels != was.pixels ||
        frameOf(now) != frameOf(was)) {
        throw FileError(was.path, "it has changed since it was counted. Reload it.");
    }
    return again;
}

} // namespace warptally
