// From what was read for a preview to pictures of it.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/inspect/matches.h"
#include "engine/inspect/thumbnail.h"

#include <QImage>

namespace warptally {

enum class Contrast { AsStored, FullRange, Stretched, AsChart };

/// The values that show as black and as white. `chart` is the part of the axis in sight.
Interval levelsFor(Contrast contrast, const DatasetInfo& info, const Thumbnail& overview, const Interval& chart);

/// Cells that are left out are transparent.
QImage imageOf(const Thumbnail& thumbnail, const Interval& levels);

/// Whether its channels are stains or bands, which show together as lights of their own colours.
bool isComposite(const DatasetInfo& info);
/// The levels of each of the thumbnail's channels.
std::vector<Interval> channelLevelsFor(Contrast contrast, const DatasetInfo& info, const Thumbnail& overview,
                                       const Interval& chart);
QImage compositeOf(const Thumbnail& thumbnail, const std::vector<Interval>& levels, const Channels& channels);

/// Marked cells in `color`, and the others dimmed. Where they are few, each is made large enough to see.
QImage imageOf(const Marks& marks, const QColor& color, double cellPixels);

} // namespace warptally
