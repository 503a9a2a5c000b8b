// Leaving samples out, in one layer above the methods. Each such sample is given one value, so that the methods count
// it like any other, and that value's counter is corrected afterwards.
#pragma once

#include "engine/core/histogram.h"
#include "engine/core/summary.h"
#include "engine/dataset/subset.h"

namespace warptally {

/// `counted` itself where nothing is left out. It is `stored`, or derived from it pixel by pixel, as luma is.
std::shared_ptr<Dataset> leavingOut(std::shared_ptr<Dataset> counted, std::shared_ptr<Dataset> stored,
                                    std::vector<std::shared_ptr<Dataset>> masks, const Ignored& ignored);

/// Takes what was left out off a method's counts. `summaries` have passed over those samples. Where the counts are of
/// only a `share` of the summaries' pixels, the result is an estimate.
void subtractLeftOut(Histogram& histogram, const DatasetInfo& info, const std::vector<Summary>& summaries,
                     double share);

} // namespace warptally
