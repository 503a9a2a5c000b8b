// Values that are named in text: by a user, to leave them out, or by a file, as no data.
#pragma once

#include "engine/core/sample_type.h"

#include <string>

namespace warptally {

/// Both ends are in. Both are NaN for "nan".
struct ValueRange {
    Value low = 0;
    Value high = 0;

    bool isNan() const { return low != low; } // NOLINT(misc-redundant-expression)
    bool operator==(const ValueRange& other) const {
        return isNan() ? other.isNan() : low == other.low && high == other.high;
    }
};

/// "-9999", "0xffff", "nan", "5:1000", or "-inf:0". Whole numbers of 64 bits stay exact.
std::optional<ValueRange> valueRangeSpelt(std::string_view text);
/// The shortest text that gives it again.
std::string spell(const ValueRange& range, SampleType type = SampleType::F64);

/// The samples of this type in a range that is not NaN. For floats, each end stands for the nearest value of the type,
/// as in NumPy's `x == 0.1`.
std::optional<KeyRange> keysIn(const ValueRange& range, SampleType type);

} // namespace warptally
