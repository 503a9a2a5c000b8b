// Finer bins for a part of the axis.
#pragma once

#include "engine/core/bin_options.h"

namespace warptally {

/// Bins that cover `view`: as many as `options` ask for or a few hundred, and never finer than single values. Unless a
/// number was asked for, their edges stay where they are while the view pans.
BinSpec zoomedBins(const BinOptions& options, SampleType type, const Interval& view);

} // namespace warptally
