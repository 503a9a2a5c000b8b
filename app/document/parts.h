// Which part of a file a request is for. Those that choose one do nothing where the source is no file.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Only the choices that hold for all of its entries.
FileSource forAnyEntry(const FileSource& file);
/// Another entry has other values, and perhaps another type and shape, so the bins, the page and the region go.
void chooseEntry(Request& request, const std::string& name);
/// Nothing stands for all pages together.
void choosePage(Request& request, std::optional<std::uint64_t> page);
/// What `file` will count of data like `info`.
std::optional<std::uint64_t> pageAskedFor(const FileSource& file, const DatasetInfo& info);
/// The other axes make other pages, so the page and the region go.
void chooseChannelAxis(Request& request, std::optional<std::int64_t> axis);

/// How the file of `result` was read, to read another alike. One of several entries is named, because the other file
/// may have them in another order.
FileSource wayOfReading(const Result& result);

} // namespace warptally
