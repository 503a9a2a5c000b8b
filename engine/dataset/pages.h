// Datasets made of others: pages that follow one another, and planes that are channels.
#pragma once

#include "engine/dataset/file_source.h"

#include <functional>
#include <stop_token>

namespace warptally {

/// Owns all that it needs, and may be called from several threads at once.
using OpenPage = std::function<std::shared_ptr<Dataset>(std::uint64_t page)>;
/// Pages of one kind have the same size, type and channels.
using PageKind = std::function<std::string(std::uint64_t page)>;

/// They must agree in type and channels, and are opened as they are read, so that their number costs no memory.
/// Beforehand, each is opened for its size: with `kindOf`, only one of each kind and the last. Throws UsageError.
std::shared_ptr<Dataset> allPagesOf(std::uint64_t pages, const OpenPage& open, const PageKind& kindOf,
                                    const std::stop_token& stop);

/// The same where their sizes are known. `starts` has the first pixel of each page, and then the end.
std::shared_ptr<Dataset> sequenceOf(DatasetInfo info, std::vector<std::uint64_t> starts, std::uint64_t granule,
                                    OpenPage open);

/// The first page that `source` selects. Throws UsageError where that is past the last.
std::uint64_t requirePage(const FileSource& source, std::uint64_t pages);

/// The channels of each plane in turn. The planes have the type and the number of pixels that `info` gives.
std::unique_ptr<Dataset> interleaved(DatasetInfo info, std::vector<std::unique_ptr<Dataset>> planes);

/// Adds the notices of a page or a plane that the whole does not have yet.
void mergeNotices(DatasetInfo& whole, const DatasetInfo& part);

} // namespace warptally
