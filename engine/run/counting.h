// One request, on one device: the passes that it takes, and the partial results along the way.
#pragma once

#include "engine/run/stats_pass.h"

namespace warptally {

/// An open dataset, with what earlier requests left behind.
struct OpenData {
    std::shared_ptr<Dataset> dataset;
    std::optional<DatasetStats> stats;
    std::optional<ChunkFeed> feed;
    std::map<std::optional<unsigned>, ValueGrid> grids; ///< By channel, or of all.

    void replace(std::shared_ptr<Dataset> other) {
        feed.reset();
        stats.reset();
        grids.clear();
        dataset = std::move(other);
    }
};

/// With `auto` in place of its method, and without that method's settings.
Request withAutoMethod(Request request);

/// Counts on the device of `data.feed`, and summarises the data first, or along the way, unless that has been done.
/// There are at most 30 partial results a second.
Result countOpenData(OpenData& data, const Request& request, const Progress<Result>& progress);

/// What a count of `request` would give, where it differs from that of the complete result `last` only in its bins, and
/// those follow from the value table. Otherwise nothing.
std::optional<Result> rebinned(const Result& last, const Request& request);

} // namespace warptally
