// Which part of a file a request is for. Those that choose one do nothing where the source is no file.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Another tensor or column has other values, and perhaps another type and shape, so the bins and the region go.
void chooseTensor(Request& request, const std::string& name);
void chooseColumn(Request& request, const std::string& name);
/// Nothing stands for all pages together.
void choosePage(Request& request, std::optional<std::uint64_t> page);

/// How the file of `result` was read, to read another alike. One of several tensors or columns is named,
/// because the other file may have them in another order.
FileSource wayOfReading(const Result& result);

} // namespace warptally
