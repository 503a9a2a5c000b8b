// What the list and the overview chart say of a row.
#pragma once

#include "engine/run/overview.h"

#include <QStringList>

namespace warptally {

enum class RowFigure { Mean, Median, Minimum, Maximum, Deviation, Peak, NotFinite, Samples };
inline constexpr std::array rowFigureNames{"Mean",      "Median", "Minimum", "Maximum",
                                           "Std. dev.", "Peak σ", "NaN, ±∞", "Samples"};

/// Of these channels together, as far as the row has them. Several have no median.
std::optional<double> figureOf(const OverviewRow& row, const std::vector<unsigned>& channels, RowFigure figure);
/// Its problem, or the titles of its warnings.
QStringList warningsIn(const OverviewRow& row);
/// From the least value to the greatest, with room for the bar of that. Nothing where there are none.
std::optional<Interval> spanOf(std::span<const std::shared_ptr<const OverviewRow>> rows,
                               const std::vector<unsigned>& channels);
/// Adds a row's counts to even `cells` over `range`. A bin that lies across several gives each its share.
void addMiniature(const OverviewRow& row, unsigned channel, const Interval& range, std::span<float> cells);

} // namespace warptally
