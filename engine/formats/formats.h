// The list of formats, and which of them a file is in.
#pragma once

#include "engine/formats/format.h"

namespace warptally {

const std::vector<Format>& allFormats();

/// The format that a file of this name usually has, also inside a compression, or null.
const Format* formatSuggestedBy(const std::string& name);

/// Its paths, with each folder replaced by its files of known formats in natural order. A Zarr store or a DICOM series
/// is one file. Throws FileError or Cancelled.
std::vector<std::string> filesOf(const FileSource& source, const std::stop_token& stop = {});

/// A file of no known format is one entry of raw samples. Throws FileError, UsageError or Cancelled.
Container openContainer(const FileSource& source, const std::stop_token& stop = {});

} // namespace warptally
