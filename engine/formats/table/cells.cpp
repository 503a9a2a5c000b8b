#include "engine/formats/table/cells.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warptally {
namespace {

/// The bytes of the blank that `text` starts with: a space, a tab, or a space that does not break.
std::size_t blankBytes(std::string_view text) {
    const bool ascii = text.starts_with(' ') || text.starts_with('\t');
    return ascii ? 1 : text.starts_with("\xc2\xa0") ? 2 : text.starts_with("\xe2\x80\xaf") ? 3 : 0;
}

/// Moves the digits that `text` starts with to `digits`, and returns their number.
std::size_t moveDigits(std::string_view& text, std::string& digits) {
    const std::size_t count = std::ranges::find_if_not(text, isDigit) - text.begin();
    digits.append(text.substr(0, count));
    text.remove_prefix(count);
    return count;
}

} // namespace

std::string_view withoutBlanks(std::string_view cell) {
    while (const std::size_t bytes = blankBytes(cell)) {
        cell.remove_prefix(bytes);
    }
    std::size_t end = 0;
    for (std::size_t at = 0; at < cell.size();) {
        const std::size_t blank = blankBytes(cell.substr(at));
        at += std::max<std::size_t>(blank, 1);
        end = blank == 0 ? at : end;
    }
    return cell.substr(0, end);
}

std::optional<CellNumber> numberIn(std::string_view cell, char mark) {
    constexpr std::string_view minusSign = "\xe2\x88\x92";
    const bool negative = cell.starts_with('-') || cell.starts_with(minusSign);
    cell.remove_prefix(cell.starts_with(minusSign) ? minusSign.size() : negative || cell.starts_with('+') ? 1 : 0);
    const bool percent = cell.ends_with('%');
    cell = percent ? withoutBlanks(cell.substr(0, cell.size() - 1)) : cell;
    std::string plain;
    const std::size_t leading = moveDigits(cell, plain);
    while (leading >= 1 && leading <= 3 && plain[0] != '0' && !cell.empty()) {
        const bool isSign = cell[0] == (mark == '.' ? ',' : '.') || cell[0] == '\'';
        const std::size_t gap = isSign ? 1 : cell[0] == '\t' ? 0 : blankBytes(cell);
        if (gap == 0) {
            break;
        }
        cell.remove_prefix(gap);
        if (moveDigits(cell, plain) != 3) {
            return std::nullopt;
        }
    }
    const bool whole = cell.empty();
    if (cell.starts_with(mark)) {
        plain += '.';
        cell.remove_prefix(1);
    }
    if (cell.find('.') != std::string_view::npos || (plain.empty() && cell.starts_with('-'))) {
        return std::nullopt;
    }
    plain += cell;

    CellNumber number{.percent = percent};
    const char* const last = plain.data() + plain.size();
    const auto [end, error] = std::from_chars(plain.data(), last, number.value);
    if (error != std::errc{} || end != last) {
        return std::nullopt;
    }
    number.value = negative ? -number.value : number.value;
    if (std::uint64_t magnitude = 0; whole && std::from_chars(plain.data(), last, magnitude).ec == std::errc{}) {
        number.magnitude = magnitude;
    }
    if (whole && std::abs(number.value) >= 0x1p53) {
        number.rounded = number.magnitude ? static_cast<Value>(*number.magnitude) != std::abs(number.value)
                                          : !plain.ends_with(fmt::format("{:.0f}", std::abs(number.value)));
    }
    return number;
}

bool isAmong(std::string_view word, std::string_view words) {
    return word.size() < 20 && word.find('|') == word.npos &&
           words.find('|' + lowerCase(std::string(word)) + '|') != words.npos;
}

bool isMissing(std::string_view cell) {
    // "Na" heads a column of sodium.
    return cell != "Na" && isAmong(cell, "|na|n/a|n.a.|#n/a|#na|<na>|null|none|nil|missing|\\n|-|--|–|—|.|..|?|");
}

} // namespace warptally
