// What the histogram chart shows, and what it says of a bar.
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
    std::optional<Interval> zoom = {}; ///< It may be ahead of the bins.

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
    QString colorName; ///< That a colour is picked for.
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

/// They refer to `content`.
std::vector<ChartTrace> tracesOf(const ChartContent& content);

/// Outside the bins, in any of these channels, other than by a zoom.
bool hasSamplesOutside(const Result& result, const std::vector<unsigned>& channels);
bool mayComb(const Result& result);
/// How the bars of these channels could mislead: "3% outside the bins · 576 samples left out". It may be empty.
QString caveatsOf(const Result& result, const std::vector<unsigned>& channels);
/// The same for the pins, each by its name.
QString pinOmissionsOf(const ChartContent& content);
std::vector<OtherColumn> pinnedColumnsOf(const ChartContent& content);
Captions captionsOf(const ChartContent& content, const std::vector<ChartTrace>& traces);

struct BarReading {
    QString title;
    std::vector<QStringList> lines; ///< For each trace: its name, count and share.
};

BarReading readingOf(const ChartContent& content, const std::vector<ChartTrace>& traces, const Bar& bar);
/// "Value (HU)", or the name of a column.
QString valueTitleOf(const DatasetInfo& info);
/// "R" for red. Other names stay as they are.
QString shortChannelName(const Channel& channel);
/// "Values 16 to 31"
QString binsTitle(const ChartContent& content, unsigned first, unsigned last);
QString valueLabel(Value value, ValueLabels labels);

} // namespace warptally
