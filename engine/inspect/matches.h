// Where the samples of a selection are.
#pragma once

#include "engine/inspect/grid.h"
#include "engine/inspect/value_selection.h"
#include "engine/run/open_source.h"

#include <map>

namespace warptally {

inline constexpr std::size_t mostListedMatches = 1000;

struct Matches {
    std::uint64_t pixels = 0;
    std::vector<Place> first;                      ///< At most `mostListedMatches`.
    std::map<std::uint64_t, std::uint64_t> byPage; ///< Only pages that have any.
};

/// For each selection, in one pass over the subset. `onPartial` may be empty.
std::vector<Matches> findMatches(const OpenSource& data, const Subset& subset,
                                 const std::vector<ValueSelection>& selections, const std::stop_token& stop,
                                 const std::function<void(const std::vector<Matches>&)>& onPartial = {});

/// A cell is 1 where any of its pixels in the subset matches, so that a single one shows however far the view is
/// reduced.
struct Marks {
    Grid grid;
    std::vector<std::uint8_t> cells;
};

Marks markMatches(const OpenSource& data, const Subset& subset, const ValueSelection& selection, const Grid& grid,
                  const std::stop_token& stop);

} // namespace warptally
