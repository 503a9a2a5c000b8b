// Numbers and names, as people read them. Nothing here depends on the locale.
#pragma once

#include "engine/core/sample_type.h"

#include <string>
#include <vector>

namespace warptally {

/// 1,234,567
std::string grouped(std::uint64_t number);
/// "1 bin", "4,096 bins"
std::string counted(std::uint64_t number, std::string_view noun);
/// Whole numbers in full, with separators; others to `digits` significant digits.
std::string readable(Value value, int digits = 6);
/// As `readable`, but a very large number keeps only its `digits` too: for what is not an integer by nature.
std::string rounded(Value value, int digits);
/// With about as many digits as the type has, and enough to tell 16-bit floats apart.
std::string describeValue(Value value, SampleType type);
/// 512 bytes, 1.5 MiB
std::string byteSize(std::uint64_t bytes);
/// A figure in GB/s, without the unit: 6.23, 42.7, 3,112
std::string speedFigure(double gigabytesPerSecond);
/// 7.1 µs, 31 ms, 1.2 s
std::string duration(double seconds);
/// 12.3%. A share that is not none or all never reads as if it were.
std::string percent(double share);
/// "'a', 'b' and 3 more": the first few of a file's own names.
std::string someNames(const std::vector<std::string>& names);
/// Of the letters A to Z.
std::string lowerCase(std::string text);
/// To sort names by. Runs of digits compare as numbers, so that "2" comes before "10", and letter case counts last.
std::string naturalKey(std::string_view name);
/// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);
bool isUtf8(std::string_view text);
/// With control characters spelt out, so that a name cannot drive a terminal.
std::string printable(std::string_view text);

} // namespace warptally
