// The data behind a result, for passes other than the count.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Empty for what is no plain file, or has gone.
FileStamp stampOf(const Source& source);

/// A source as it was opened once. Any thread may use it.
struct OpenSource {
    std::shared_ptr<const SourceInfo> description;
    std::shared_ptr<Dataset> shared = {}; ///< Null where each reader needs its own, as when it decodes in order.

    /// A dataset that is the caller's to read. Throws FileError, also where it must be opened again and has changed.
    std::shared_ptr<Dataset> dataset(const std::stop_token& stop) const;
};

} // namespace warptally
