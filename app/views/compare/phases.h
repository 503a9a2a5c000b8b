// The parts of a time from end to end, which have the same names and colours wherever bars stack them.
#pragma once

#include <QLabel>

namespace warptally {

enum class Phase { Start, Read, Upload, Count, Download };

QColor phaseColor(Phase phase);

QLabel* makePhaseLegend(const QString& name, const std::vector<Phase>& phases);

} // namespace warptally
