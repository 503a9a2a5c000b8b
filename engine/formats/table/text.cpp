#include "engine/formats/table/text.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace warptally {
namespace {

/// The bytes of the blank that `text` starts with: a space, a tab, or a space that does not break.
std::size_t blankBytes(std::string_view text) {
    const bool ascii = text.starts_with(' ') || text.starts_with('\t');
    return ascii ? 1 : text.starts_with("\xc2\xa0") ? 2 : text.starts_with("\xe2\x80\xaf") ? 3 : 0;
}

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

/// Moves the digits that `text` starts with to `digits`, and returns their number.
std::size_t moveDigits(std::string_view& text, std::string& digits) {
    const std::size_t count = std::ranges::find_if_not(text, isDigit) - text.begin();
    digits.append(text.substr(0, count));
    text.remove_prefix(count);
    return count;
}

} // namespace

void RowSplitter::skipPadding() {
    while (m_rest.starts_with(' ') || (m_rest.starts_with('\t') && m_separator != '\t')) {
        m_rest.remove_prefix(1);
    }
}

void RowSplitter::readCell(TableRow& row) {
    std::string& cell = row.cells.emplace_back();
    skipPadding();
    while (m_rest.starts_with('"')) { // A doubled quote closes one stretch and opens the next.
        const std::size_t close = m_rest.find('"', 1);
        row.openQuote = close == std::string_view::npos;
        const std::string_view stretch = m_rest.substr(1, close - 1);
        cell.append(stretch);
        for (std::size_t at = 0; at < stretch.size(); ++at) {
            m_line += (stretch[at] == '\n' || stretch[at] == '\r') && lineEndBytes(stretch.substr(at)) == 1 ? 1 : 0;
        }
        m_rest.remove_prefix(row.openQuote ? m_rest.size() : close + 1);
        cell.append(m_rest.starts_with('"') ? "\"" : "");
    }
    const auto endsCell = [this](char letter) {
        return letter == m_separator || letter == '\n' || letter == '\r' ||
               (letter == '\t' && m_separator == runsOfSpace);
    };
    const std::size_t end = std::ranges::find_if(m_rest, endsCell) - m_rest.begin();
    cell.append(m_rest.substr(0, end));
    m_rest.remove_prefix(end);
    if (!cell.empty() && std::min<signed char>(cell.front(), cell.back()) <= ' ') { // Or it is not ASCII.
        cell = withoutBlanks(cell);
    }
    skipPadding();
}

/// Takes whole lines of about that many bytes, and at least one.
void RowSplitter::load(std::uint64_t from, std::uint64_t bytes) {
    for (m_rest = {}; m_rest.empty() && from < m_text.size(); bytes *= 2) {
        m_window = m_text.window(from, bytes);
        const std::string_view text = m_window.text;
        // A last carriage return may be half of a line end.
        const bool isLast = from + text.size() == m_text.size();
        m_rest =
            isLast ? text : text.substr(0, text.find_last_of("\r\n", text.size() - (text.ends_with('\r') ? 2 : 1)) + 1);
    }
    m_text.requireUtf8(m_rest);
    m_windowEnd = from + m_rest.size();
}

bool RowSplitter::hasMore() {
    if (m_rest.empty()) {
        load(m_windowEnd, 32 << 10);
    }
    return !m_rest.empty();
}

void RowSplitter::skip(std::uint64_t bytes, std::uint64_t lines) {
    m_windowEnd = std::max(m_windowEnd, offset() + bytes);
    m_rest.remove_prefix(std::min(bytes, m_rest.size()));
    m_line += lines;
}

void RowSplitter::select(std::uint64_t first, std::uint64_t last) {
    for (m_lastLine = last; m_line < first && hasMore(); ++m_line) {
        const auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };
        m_rest.remove_prefix(std::ranges::find_if(m_rest, endsLine) - m_rest.begin());
        m_rest.remove_prefix(lineEndBytes(m_rest));
    }
}

/// A quoted cell may go on past the window, which then grows.
void RowSplitter::readRow(TableRow& row) {
    const std::uint64_t start = offset();
    for (row.line = m_line;; m_line = row.line) {
        row.cells.clear();
        row.openQuote = false;
        row.startsQuoted = m_rest.starts_with('"');
        readCell(row);
        while (!m_rest.empty() && m_rest[0] != '\n' && m_rest[0] != '\r') {
            m_rest.remove_prefix(m_separator == runsOfSpace ? 0 : 1);
            readCell(row);
        }
        if (!row.openQuote || m_windowEnd == m_text.size()) {
            return;
        }
        load(start, 2 * (m_windowEnd - start + m_window.text.size()));
    }
}

bool RowSplitter::next(TableRow& row) {
    for (row.afterGap = false; m_line <= m_lastLine && hasMore(); row.afterGap = true) {
        readRow(row);
        row.hasLineEnd = !m_rest.empty();
        row.lastLine = m_line++;
        m_rest.remove_prefix(lineEndBytes(m_rest));
        if (row.filledCells() != 0 || row.openQuote || (m_oneColumn && row.startsQuoted)) {
            return true;
        }
    }
    return false;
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
