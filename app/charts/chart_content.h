// What the histogram chart shows.
#pragma once

#include "app/charts/bar_layout.h"
#include "app/charts/captioned_plot.h"
#include "engine/report/count_table.h"

#include <QStringList>

namespace warptally {

enum class PinMode { Counts, Shares, Difference };
enum class ValueLabels { Decimal, Hex, Character };

/// Other data, counted in the bins of the data on show.
struct Pinned {
    std::shared_ptr<const Result> result;
    std::optional<unsigned> channel; ///< With none, those that go with the channels on show.
    QString name;

    bool operator==(const Pinned&) const = default;
};

/// The channel of `other` that goes with this one of `result`: by name, or else by number.
std::optional<unsigned> counterpartOf(const Result& result, unsigned channel, const Result& other);

struct ChartContent {
    std::shared_ptr<const Result> result;
    std::vector<Pinned> pins = {};
    std::vector<unsigned> channels = {};
    BarStyle style = {};
    PinMode mode = PinMode::Counts;
    ValueLabels labels = ValueLabels::Decimal;
    std::optional<Interval> zoom = {}; ///< The one asked for, which the bins may not have yet.

    bool showsDifference() const { return pins.size() == 1 && mode == PinMode::Difference; }
    /// Whether a pin of another depth has its bins at the same shares of its own full scale.
    bool showsFullScale() const;
    /// Files of unequal size differ in their shares.
    bool showsShares() const;
    /// All of the axis, and the part in sight.
    Scale extent() const;
    Scale view() const;

    bool operator==(const ChartContent&) const = default;
};

struct ChartTrace {
    Series series;
    QString name;
    QString colorName; ///< The name that `pickColor` knows it by.
    Swatch swatch;
    const Result* result;
    unsigned channel;
    unsigned beside; ///< The channel on show that it goes with.
    const Pinned* pin = nullptr;
};

/// A threshold. Values up to it lie on its left.
struct CutMark {
    Value value = 0;
    QString label;
    std::optional<unsigned> channel; ///< Whose colour it has, where there are several.

    bool operator==(const CutMark&) const = default;
};

/// The traces point into `content`, which must outlive them.
std::vector<ChartTrace> tracesOf(const ChartContent& content);
/// Each channel of `pin` that shows, paired with the open data's channel that it goes with.
std::vector<std::pair<unsigned, unsigned>> shownChannelsOf(const Pinned& pin, const ChartContent& content);
std::vector<OtherColumn> pinnedColumnsOf(const ChartContent& content);

} // namespace warptally
