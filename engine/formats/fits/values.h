// From the numbers that a FITS image stores to its physical values.
#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

struct FitsScaling {
    double scale = 1;
    double zero = 0;
    std::optional<Value> blank; ///< The stored integer that stands for NaN.
};

/// The same dataset where nothing is scaled, integers of the other signedness where BZERO says so, and otherwise f64.
std::unique_ptr<Dataset> withPhysicalValues(std::unique_ptr<Dataset> stored, FitsScaling scaling);

} // namespace warptally
