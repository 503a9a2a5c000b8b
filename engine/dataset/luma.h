#pragma once

#include "engine/dataset/dataset.h"

namespace warptally {

inline constexpr const char* lumaFormula = "0.2126 R + 0.7152 G + 0.0722 B";

/// The weights of Rec. 709 on the stored values. Integers are rounded, halves upward, and keep their type; half floats
/// become f32. Throws UsageError unless it `hasColors`.
std::shared_ptr<Dataset> lumaOf(std::shared_ptr<Dataset> picture);

} // namespace warptally
