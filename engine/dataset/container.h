// A file as a list of entries, and the one place where a selection from it becomes a dataset.
#pragma once

#include "engine/core/errors.h"
#include "engine/dataset/file_source.h"
#include "engine/dataset/pages.h"

namespace warptally {

struct Container {
    std::vector<Entry> entries;
    /// One page of an entry with the layout `Pages`. Of any other, all its samples as one channel, in stored order.
    /// Only the newest entry's datasets may be read.
    std::function<std::shared_ptr<Dataset>(std::size_t entry, std::uint64_t page)> open;
    std::vector<Diagnostic> notices = {}; ///< About the file.
    /// The entries to try in turn, where the format has its own rules for names and for the default.
    std::vector<std::size_t> candidates = {};
    PageKind kindOf = {};
    /// Of a file with mask bands: one channel of any integer type for each page, which is 0 where there is no data.
    OpenPage openMask = {};
    /// Sees what was selected, and may add to its description or refuse it.
    std::function<void(DatasetInfo&)> finish = {};
    std::optional<std::size_t> preferred = {}; ///< The default entry, where that is not the first countable one.
    bool hasPaths = false; ///< Names are paths. The last part finds an entry too, and a first slash is optional.
    // Filled in from the format.
    Content content = Content::Bytes;
    std::string entryNoun = "tensor";

    bool hasNames() const { return entries.size() != 1 || !entries.front().name.empty(); }
};

/// One entry, whose pages lie along these axes.
Container containerOfPages(Axes axes, OpenPage open);

/// An entry that cannot be counted, though another of its file may be.
class EntryError : public DecodeError {
public:
    using DecodeError::DecodeError;

    bool holdsNoNumbers = false; ///< Then it may be passed over, unless it was asked for.
};

/// All samples of an array. Throws EntryError where the entry's type cannot be counted.
std::shared_ptr<Dataset> openEntry(const Container& container, const std::string& path, std::size_t entry);

/// What `source` selects, without its subset. Throws UsageError, FileError or Cancelled.
std::shared_ptr<Dataset> select(const Container& container, const FileSource& source, const std::stop_token& stop);

/// For a name that the container lacks. It lists the first few that it has.
UsageError noSuchEntry(const Container& container, const FileSource& source);

} // namespace warptally
