// Where the samples of a selection are.
#pragma once

#include "engine/inspect/grid.h"
#include "engine/inspect/value_selection.h"

#include <map>

namespace warptally {

inline constexpr std::size_t mostListedMatches = 1000;

struct Matches {
    std::uint64_t pixels = 0;
    std::vector<Place> first;                      ///< At most `mostListedMatches`.
    std::map<std::uint64_t, std::uint64_t> byPage; ///< Only pages that have any.
};

/// For each selection, in one pass over the subset of `whole`.
std::vector<Matches> findMatches(const std::shared_ptr<Dataset>& whole, const Subset& subset,
                                 const std::vector<ValueSelection>& selections,
                                 const Progress<std::vector<Matches>>& progress = {});

/// The same for one selection, given how many pixels of each tile match. It reads only the tiles that it must.
Matches matchesInTiles(const std::shared_ptr<Dataset>& whole, const Subset& subset, const ValueSelection& selection,
                       std::span<const unsigned> tiles, const std::stop_token& stop);

/// A cell is 1 where any of its pixels in the subset matches, so that a single one shows however far the view is
/// reduced.
struct Marks {
    Grid grid;
    std::vector<std::uint8_t> cells;
};

/// `page` is the grid's.
Marks markMatches(const std::shared_ptr<Dataset>& page, const Subset& subset, const ValueSelection& selection,
                  const Grid& grid, const std::stop_token& stop);

/// Gets a 1 or a 0 for each pixel of a run, and the index of the first in the subset.
using VisitHits = std::function<void(const std::vector<std::uint8_t>& hits, std::uint64_t first)>;
/// Goes through all of a subset, for a selection that is not one of values alone.
using HitSource = std::function<void(const VisitHits&)>;

Matches matchesOf(const HitSource& source, const DatasetInfo& whole, const Subset& subset);
Marks marksOf(const HitSource& source, const DatasetInfo& whole, const Subset& subset, const Grid& grid);

} // namespace warptally
