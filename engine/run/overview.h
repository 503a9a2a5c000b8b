// A row of figures for each file, entry, page or channel.
#pragma once

#include "engine/run/request.h"

namespace warptally {

enum class RowKind { File, Entry, Page, Channel };

struct OverviewRequest {
    FileSource source;
    std::optional<RowKind> by = {}; ///< By default, the outermost that there are several of.
    unsigned miniatureChannels = 0; ///< So many channels of each row also get their counts.

    bool operator==(const OverviewRequest&) const = default;
};

/// One channel's counts in even bins over its row's own range, to be drawn small.
struct Miniature {
    Interval range;
    std::vector<float> counts;
};

struct OverviewRow {
    struct Figures {
        std::string name;
        std::uint64_t samples = 0;
        std::uint64_t ignored = 0;
        std::uint64_t nan = 0;
        Summary summary;
        std::vector<Value> percentiles; ///< For `perMilles`; none where no sample is finite.
        std::shared_ptr<const Miniature> miniature = {};
    };

    std::string name;
    std::optional<Diagnostic> problem = {}; ///< Then it has nothing else.
    SampleType type = SampleType::U8;
    Shape shape = {};
    std::vector<Figures> channels = {};
    std::vector<Finding> findings = {};
    std::vector<Diagnostic> notices = {};
};

struct Overview {
    std::vector<std::shared_ptr<const OverviewRow>> rows; ///< A partial one has those that are done.
    double progress = 1;
};

/// On the CPU. A row that cannot be read has a problem, and the others go on. Throws FileError for a folder with
/// nothing to read, or Cancelled.
Overview overviewOf(const OverviewRequest& request, const Progress<Overview>& progress = {});

} // namespace warptally
