// What separates the cells of a table.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/formats/table/text.h"

namespace warptally {

/// The first rows, split in one way.
struct TableSplit {
    TableSplit(std::string_view text, char between);

    char separator;
    TableRows rows;
    std::size_t width = 0; ///< The commonest number of cells in a row with a number.
    double fit = 0;        ///< The share of numbers among the cells that have a digit.
};

/// Throws DecodeError where commas may separate cells, or be decimal marks.
TableSplit bestSplit(std::string_view text, const FileSource& source);

inline std::vector<Remedy> decimalMarks() {
    return {{Option::Decimal, "point"}, {Option::Decimal, "comma"}};
}

} // namespace warptally
