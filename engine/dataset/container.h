// A file of named arrays. Its list is read once, however many of them are opened.
#pragma once

#include "engine/run/source.h"

#include <functional>

namespace warptally {

struct TensorList {
    DatasetInfo info; ///< The path, the format, the tensors, and notices about the file.
    /// Makes a dataset of the countable tensor `index`, by filling in `info`. Only the newest may be read.
    std::function<std::unique_ptr<Dataset>(DatasetInfo info, std::size_t index, const FileSource& source)> open;
    std::string_view noun = "tensor";

    /// The one that is asked for, or else the first that can be counted. Throws UsageError or FileError.
    std::unique_ptr<Dataset> openChosen(const FileSource& source) const;
    /// All pages of one, with no copy of the list. Throws FileError.
    std::unique_ptr<Dataset> openWhole(std::size_t index) const;
};

/// Throws Cancelled, or FileError also where the format has no named tensors.
TensorList listTensors(const std::string& path, const std::stop_token& stop = {});

} // namespace warptally
