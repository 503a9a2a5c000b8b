// The share of darts that land inside the circle estimates π/4.
#pragma once

#include "engine/core/histogram.h"
#include "engine/synthetic/synthetic.h"

namespace warptally {

struct Dart {
    double x;
    double y;
    bool inside;
};

/// Where each sample's dart landed in the unit square.
std::vector<Dart> dartsOf(const Synthetic& data);

/// Two bins: the darts inside the circle, and the rest. Nothing for other data, and for an alphabet that has no middle.
std::optional<BinSpec> dartBins(const Synthetic& data);

/// The estimate with its error. Nothing unless the circle's rim is one of the edges.
std::optional<std::string> describeDarts(const Synthetic& data, const Histogram& histogram);

} // namespace warptally
