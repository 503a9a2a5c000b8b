// The text of a table: its encoding, its rows and cells, and the numbers in them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warptally {

/// From UTF-8, UTF-16 or Windows-1252, without a byte-order mark. Nothing where the bytes are not text.
std::optional<std::string> asUtf8(std::string bytes);

/// In lower case, for the alphabets that have one, so that names compare in any letter case.
std::string foldedName(std::string_view name);

struct TableRow {
    std::vector<std::string> cells; ///< Without their quotes, and the space around them.
    std::uint64_t line = 0;         ///< Where it starts, from 1.
    bool afterGap = false;          ///< An empty row comes before it.
    bool hasLineEnd = true;
    bool startsQuoted = false;
    bool openQuote = false; ///< The text ends inside a quoted cell.

    std::size_t filledCells() const;
    std::size_t numbers() const;
};

using TableRows = std::vector<TableRow>;

/// Splits as RFC 4180 says, with any line end. Rows with nothing in any cell are skipped.
class RowSplitter {
public:
    static constexpr char runsOfSpace = ' ';
    static constexpr char noSeparator = '\n';

    RowSplitter(std::string_view text, char separator) : m_rest(text), m_separator(separator) {}

    /// In a table of one column, a line of just "" is how an empty cell differs from an empty row.
    void keepQuotedEmptyRows() { m_keepsQuotedEmptyRows = true; }
    /// Returns false at the end.
    bool next(TableRow& row);

private:
    bool endsCell(char letter) const;
    void skipPadding();
    void readCell(TableRow& row);

    std::string_view m_rest;
    char m_separator;
    std::uint64_t m_line = 1;
    bool m_keepsQuotedEmptyRows = false;
};

struct CellNumber {
    double value = 0;
    /// Set where it is written as a whole number of at most 64 bits, which `value` may have rounded.
    std::optional<std::uint64_t> magnitude = {};
    bool rounded = false; ///< It is written as a whole number, and `value` is another.
};

/// With `mark` as the decimal mark. The other of point and comma, a space or an apostrophe may group thousands.
std::optional<CellNumber> numberIn(std::string_view cell, char mark);

/// With either mark.
bool isNumber(std::string_view cell);

/// Whether it is one of the words that programs and people write for a missing number, such as NA.
bool isMissing(std::string_view cell);

} // namespace warptally
