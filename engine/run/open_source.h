// The data behind a result, for passes other than the count.
#pragma once

#include "engine/run/source.h"

#include <filesystem>
#include <functional>

namespace warptally {

/// Tells a file that has changed.
struct FileStamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    bool operator==(const FileStamp&) const = default;
};

/// Empty for what is no plain file, or has gone.
FileStamp stampOf(const Source& source);

/// A source without its subset, as it was opened once. Any thread may use it.
class OpenSource {
public:
    OpenSource(Source source, FileStamp stamp, const std::shared_ptr<Dataset>& opened);

    const Source& source() const { return m_source; }
    const FileStamp& stamp() const { return m_stamp; }
    const DatasetInfo& info() const { return m_info; }
    /// A dataset that is the caller's to read. Throws FileError, also where it must be opened again and has changed.
    std::shared_ptr<Dataset> open(const Subset& subset, const std::stop_token& stop) const;

private:
    Source m_source;
    FileStamp m_stamp;
    DatasetInfo m_info;
    std::shared_ptr<Dataset> m_shared; ///< Null where each reader needs its own, because it decodes in order.
};

/// Gets a run of pixels, and the index of the first.
using VisitRun = std::function<void(const SampleView& run, std::uint64_t first)>;

/// Reads pixels `first` to `end` in order, a few megabytes and a `multiple` of pixels at a time. Throws Cancelled.
void forEachRun(Dataset& dataset, std::uint64_t first, std::uint64_t end, const std::stop_token& stop,
                const VisitRun& visit, std::uint64_t multiple = 1);

} // namespace warptally
