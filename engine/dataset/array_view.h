// Turns the axes of an array into channels, rows and pages.
#pragma once

#include "engine/dataset/file_source.h"

#include <functional>
#include <stop_token>

namespace warptally {

/// Opens the array's samples again, for a reader that cannot jump back.
using Reopen = std::function<std::shared_ptr<Dataset>()>;

/// `samples` has all of the entry's, in stored order. Of the axes that do not give the channels, the last two make a
/// page. Throws UsageError, FileError or Cancelled.
std::shared_ptr<Dataset> selectFromArray(const Entry& entry, const Reopen& reopen, std::shared_ptr<Dataset> samples,
                                         Content content, const FileSource& source, const std::stop_token& stop);

/// One of the pages of a dataset that has several, or else all of it. A page in Fortran order is read into memory.
std::shared_ptr<Dataset> pageOf(std::shared_ptr<Dataset> stack, std::uint64_t page, const std::stop_token& stop);

/// A single picture in Fortran order is transposed in memory, so that its pixels come row by row. Other data is
/// returned as it is.
std::shared_ptr<Dataset> pictureInRows(std::shared_ptr<Dataset> dataset, const std::stop_token& stop);

} // namespace warptally
