// What the histogram chart shows, and what it says of a bar.
#pragma once

#include "app/charts/bar_layout.h"
#include "engine/run/request.h"

#include <QStringList>

namespace warptally {

enum class OverlayMode { Counts, Shares, Difference };
enum class ValueLabels { Decimal, Hex, Character };

struct ChartContent {
    std::shared_ptr<const Result> result;
    std::shared_ptr<const Result> overlay = {}; ///< It has the same bins.
    std::vector<unsigned> channels = {};
    BarStyle style = {};
    OverlayMode mode = OverlayMode::Counts;
    ValueLabels labels = ValueLabels::Decimal;
    std::optional<Interval> zoom = {}; ///< It may be ahead of the bins.

    bool showsDifference() const { return overlay && mode == OverlayMode::Difference; }
    /// Files of unequal size differ in their shares.
    bool showsShares() const;
    /// All of the axis, and the part in sight.
    Scale extent() const;
    Scale view() const;

    bool operator==(const ChartContent&) const = default;
};

struct ChartTrace {
    Series series;
    unsigned channel;     ///< Of the first file, whose colour it has.
    bool outline = false; ///< It is of the overlay.
    QString name;
};

std::vector<ChartTrace> tracesOf(const ChartContent& content);

/// Outside the bins, in any of these channels, other than by a zoom.
bool hasSamplesOutside(const Result& result, const std::vector<unsigned>& channels);
bool mayComb(const Result& result);
/// How the bars of these channels could mislead: "3% outside the bins · 576 samples left out". It may be empty.
QString caveatsOf(const Result& result, const std::vector<unsigned>& channels);
/// The overlay's channels that are on show, and what their lines omit.
std::vector<unsigned> overlayChannelsOf(const ChartContent& content);
QString overlayOmissionsOf(const ChartContent& content);

struct BarReading {
    QString title;
    std::vector<QStringList> lines; ///< For each trace: its name, count and share.
};

BarReading readingOf(const ChartContent& content, const std::vector<ChartTrace>& traces, const Bar& bar);
/// "R" for red. Other names stay as they are.
QString shortChannelName(const Channel& channel);
/// "Values 16 to 31"
QString binsTitle(const ChartContent& content, unsigned first, unsigned last);
QString valueLabel(Value value, ValueLabels labels);

} // namespace warptally
