// From the numbers that a file stores to the values that are counted.
#pragma once

#include "engine/dataset/file_source.h"

namespace warptally {

/// The stored type where nothing is scaled, integers of the other signedness where a scale only shifts them to that,
/// the declared `wholeType`, and otherwise f64.
SampleType physicalType(SampleType stored, const Declared& declared);

/// Follows what the file declares, as far as `source` wants: applies its scale, and marks its no-data values. Notices
/// tell of both.
std::shared_ptr<Dataset> asDeclared(std::shared_ptr<Dataset> stored, const FileSource& source);

} // namespace warptally
