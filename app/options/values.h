// Option values from text. Each parser throws UsageError, to which Options adds the option's name.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/dataset/subset.h"
#include "kernels/runtime/method_info.h"

#include <string>

namespace warptally {

/// Decimal, or hexadecimal after 0x. A leading zero is not octal. K, M, G and T multiply by powers of 1,024.
std::uint64_t parseCount(std::string_view text, std::uint64_t most = ~std::uint64_t{0});
/// A count, or one with a minus sign.
std::int64_t parseIndex(std::string_view text);
/// With a point, whatever the locale.
double parseNumber(std::string_view text);
/// LO:HI
Interval parseInterval(std::string_view text);
std::vector<std::string> splitAtCommas(std::string_view text);
/// X,Y,W,H
PixelRegion parseRegion(const std::string& text);
/// NAME=VALUE
void parseSetting(std::string_view text, Settings& settings);
/// A value, a range, "transparent", or "none" for keeping what the file marks as no data.
void addIgnored(const std::string& text, Ignored& ignored, bool& keepsNoData);
/// A line from 1, or 0 for "none".
std::uint64_t parseHeader(const std::string& text);
/// FIRST:LAST, of which either may be left out.
std::pair<std::optional<std::uint64_t>, std::optional<std::uint64_t>> parseLines(std::string_view text);

} // namespace warptally
