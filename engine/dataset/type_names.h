// Sample types as other programs name them.
#pragma once

#include "engine/core/sample_type.h"

namespace warptally {

/// From "f4", "<u2" or "|b1". Booleans are u8.
std::optional<SampleType> typeOfNumpyCode(std::string_view code);
/// From "float32", "uint16", "bfloat16" or "bool".
std::optional<SampleType> typeOfNumpyName(std::string_view name);
/// `kind` is 'u', 'i' or 'f'.
std::optional<SampleType> typeOfKind(char kind, std::uint64_t bytes);
/// The narrowest that has so many bits, up to 64.
SampleType integerTypeFor(unsigned bits, bool isSigned);

} // namespace warptally
