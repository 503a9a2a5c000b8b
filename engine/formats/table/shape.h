// What the rows of a table's data have in common, and the separator that shows it.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/formats/table/row_splitter.h"

#include <span>

namespace warptally {

using RowSpan = std::span<const TableRow>;

/// How a row starts: "0.5" and "2024-03-01", "well 7", or "Source: the survey".
enum class LineStart { Number, Label, Prose };
LineStart openingOf(const TableRow& row);

enum class ColumnKind { Text, Percent, Numbers };

struct TableShape {
    std::size_t width = 0;
    std::vector<ColumnKind> kinds; ///< What most cells of each column are.
    LineStart opening = LineStart::Number;

    bool hasNumbersIn(std::size_t column) const { return column < kinds.size() && kinds[column] != ColumnKind::Text; }
    /// Whether it starts with words where the data has a number, or with prose where the data has a label.
    bool isUnlike(const TableRow& row) const { return openingOf(row) > opening; }
    /// Whether it starts like the data, and has values and no other text in the columns of numbers.
    bool fits(const TableRow& row) const;
    /// Whether it has no number, and a word above each column of numbers.
    bool isNames(const TableRow& row) const;
};

/// The first rows of a table, split at one separator.
struct TableSample {
    char separator;
    std::vector<TableRow> rows = {};
    std::size_t begin = 0; ///< The rows from here to `end` are the run that gives the shape.
    std::size_t end = 0;
    double weight = 0; ///< How much that run is like data. Zero where no row has a number.
    TableShape shape = {};

    std::size_t rowAt(std::uint64_t line) const {
        return std::ranges::lower_bound(rows, line, {}, &TableRow::line) - rows.begin();
    }
    RowSpan between(std::size_t first, std::size_t last) const { return RowSpan(rows).first(last).subspan(first); }
};

/// Whether it has the name of the column that is asked for, unless that could as well be the number of a column.
bool hasWantedName(const TableRow& row, const FileSource& source);

/// The decimal mark that some cells must have, where they agree on one.
std::optional<char> markProvenBy(RowSpan rows);

/// Throws DecodeError where commas may separate cells, or be decimal marks.
TableSample sampleOf(const TableText& text, const FileSource& source);

inline std::vector<Remedy> decimalMarks() {
    return {{Option::Decimal, "point"}, {Option::Decimal, "comma"}};
}

} // namespace warptally
