// What more a saved result can give, where each of its bins holds one value.
#pragma once

#include "engine/run/request.h"

namespace warptally {

/// Null unless the counts tell the value of every sample.
std::shared_ptr<const ValueTable> valueTableOf(const Histogram& histogram, SampleType type);

/// A saved result in the bins of `request`. Without a value table it keeps its own under a zoom, and throws UsageError
/// for others.
Result inBinsOf(const Request& request, Result saved);

} // namespace warptally
