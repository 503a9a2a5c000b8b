// Splits the text of a table into rows and cells.
#pragma once

#include "engine/formats/table/cells.h"
#include "engine/formats/table/table_text.h"
#include "engine/io/text_file.h"

#include <algorithm>

namespace warptally {

inline constexpr auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };

inline constexpr std::uint64_t endOfText = UINT64_MAX; ///< As the number of a line.

struct TableRow {
    std::vector<std::string> cells; ///< Without their quotes, and the space around them.
    std::uint64_t line = 0;         ///< Where it starts, from 1.
    std::uint64_t lastLine = 0;     ///< A cell in quotes may hold line ends.
    bool afterGap = false;          ///< An empty row comes before it.
    bool hasLineEnd = true;
    bool startsQuoted = false;
    bool openQuote = false; ///< The text ends inside a quoted cell.

    std::size_t filledCells() const { return cells.size() - std::ranges::count_if(cells, &std::string::empty); }
    std::size_t numbers() const { return std::ranges::count_if(cells, isNumber); }
};

/// Splits as RFC 4180 says, with any line end. Rows with nothing in any cell are skipped.
class RowSplitter {
public:
    static constexpr char runsOfSpace = ' ';
    static constexpr char noSeparator = '\n';

    /// In a table of `oneColumn`, a line of just "" is a row: that is how an empty cell differs from an empty row.
    RowSplitter(TableText text, char separator, bool oneColumn = false)
        : m_text(std::move(text)), m_separator(separator), m_oneColumn(oneColumn) {}

    /// Goes forward to line `first`, and gives no row that starts below `last`.
    void select(std::uint64_t first, std::uint64_t last);
    /// Returns false at the end.
    bool next(TableRow& row);

    /// Where the next line starts, and its number.
    std::uint64_t offset() const { return m_windowEnd - m_rest.size(); }
    std::uint64_t line() const { return m_line; }
    /// Goes past lines that were read elsewhere.
    void skip(std::uint64_t bytes, std::uint64_t lines);

private:
    void load(std::uint64_t from, std::uint64_t bytes);
    bool hasMore();
    void readRow(TableRow& row);
    void skipPadding();
    void readCell(TableRow& row);

    TableText m_text;
    TableText::Window m_window;
    std::string_view m_rest; ///< Of the window, which ends with a line.
    std::uint64_t m_windowEnd = 0;
    char m_separator;
    bool m_oneColumn;
    std::uint64_t m_line = 1;
    std::uint64_t m_lastLine = endOfText;
};

} // namespace warptally
