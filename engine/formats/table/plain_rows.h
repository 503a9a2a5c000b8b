// Most rows of a large table are plain: one line, of the usual width, with a number in its usual form. These are read
// ahead on all cores. Every other row goes through RowSplitter and all the rules, so both ways give the same values.
#pragma once

#include "engine/formats/table/table.h"

#include <deque>

namespace warptally {

/// Which cells change nothing that the column's reader knows, other than its values and tallies.
struct PlainCells {
    enum Fractions { None, ThreeDigits, Any };

    std::size_t column = 0;
    char mark = '.';
    bool areFloats = false;     ///< Otherwise they are signed integers.
    Fractions fractions = None; ///< ThreeDigits are those that could also be thousands.
    bool longIntegers = false;  ///< Those that float64 may round.
    std::string missing = {};   ///< A word that stands for NaN.

    bool operator==(const PlainCells&) const = default;
};

/// Plain rows that follow one another.
struct PlainStretch {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::vector<std::uint64_t> values = {}; ///< The bits of each row's.
    std::uint64_t missing = 0;
    bool hasNegative = false;
    double sum = 0; ///< Without NaN.
};

class PlainRows {
public:
    /// Both must outlive it.
    PlainRows(const TableText& text, const TableLayout& layout) : m_text(text), m_layout(layout) {}

    /// The stretch that starts at `offset`, which is the start of a row and never falls. Throws FileError or NotUtf8.
    std::optional<PlainStretch> take(std::uint64_t offset, const PlainCells& cells);

private:
    const TableText& m_text;
    const TableLayout& m_layout;
    PlainCells m_cells;
    std::deque<PlainStretch> m_ahead;
    std::uint64_t m_end = 0;    ///< Of what has been read ahead.
    std::uint64_t m_pieces = 1; ///< They double, because the first rows often change what is plain.
};

} // namespace warptally
