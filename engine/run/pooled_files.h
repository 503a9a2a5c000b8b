#pragma once

#include "engine/dataset/file_source.h"

#include <stop_token>

namespace warptally {

/// The samples of these files, one after another, each read as `source` says. They are opened again as they are read,
/// so their number costs no memory. Throws FileError where they differ in type, channels or no-data values.
std::shared_ptr<Dataset> openPooled(const std::vector<std::string>& paths, const FileSource& source,
                                    const std::stop_token& stop);

} // namespace warptally
