// What a cell of a table holds: a number, a word for a missing one, or other text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warptally {

/// Without the spaces, tabs and no-break spaces around it.
std::string_view withoutBlanks(std::string_view cell);

/// In any letter case. `words` is as "|one|two|".
bool isAmong(std::string_view word, std::string_view words);

struct CellNumber {
    double value = 0;
    /// Set where it is written as a whole number of at most 64 bits, which `value` may have rounded.
    std::optional<std::uint64_t> magnitude = {};
    bool rounded = false; ///< It is written as a whole number, and `value` is another.
    bool percent = false; ///< A per cent sign follows it, which does not change `value`.
};

/// With `mark` as the decimal mark. The other of point and comma, a space or an apostrophe may group thousands.
std::optional<CellNumber> numberIn(std::string_view cell, char mark);

/// Whether it is one of the words that programs and people write for a missing number, such as NA.
bool isMissing(std::string_view cell);

inline constexpr auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
inline constexpr auto isNumber = [](std::string_view cell) { return numberIn(cell, '.') || numberIn(cell, ','); };
inline constexpr auto isValue = [](std::string_view cell) { return cell.empty() || isNumber(cell) || isMissing(cell); };

} // namespace warptally
