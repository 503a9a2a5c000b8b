// What the histogram chart says: its captions, its caveats, and the reading of a bar.
#pragma once

#include "app/charts/chart_content.h"

namespace warptally {

/// Outside the bins, in any of these channels, other than by a zoom.
bool hasSamplesOutside(const Result& result, const std::vector<unsigned>& channels);
bool pinsHaveSamplesOutside(const ChartContent& content);
/// Whether the bins hold unequal numbers of values, which can look like a comb.
bool mayComb(const Result& result);
/// How the bars of these channels could mislead: "3% outside the bins · 576 samples left out". It may be empty.
QString caveatsOf(const Result& result, const std::vector<unsigned>& channels);
/// The samples of each pin that are outside the bins or left out, after its name. It may be empty.
QString pinOmissionsOf(const ChartContent& content);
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
