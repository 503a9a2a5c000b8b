// Which of the first rows of a table are settings, the header, units or data.
#pragma once

#include "engine/formats/table/shape.h"

namespace warptally {

struct TableTop {
    const TableRow* header = nullptr; ///< A row of the sample, which may be of numbers.
    const TableRow* data = nullptr;   ///< The first row below it that has the shape of the data.
    bool inDoubt = false;             ///< That row may be a header of numbers.
};

TableTop findTop(const TableSample& sample, const FileSource& source);

/// Whether a row under the header gives units.
bool isUnitsRow(const TableRow& row, const TableShape& shape);

enum class FirstRow { Data, InDoubt, Header };

/// Of the first of `rows`, which has nothing but numbers in the columns of numbers.
FirstRow judgeFirstRow(RowSpan rows, const TableShape& shape);

/// Where the numbers in a column go up in steps of 1, from a whole number from 0 to `most`: that number.
std::optional<double> firstRowNumber(RowSpan rows, std::size_t column, double most = 1);

/// Gives a header that is one cell short an empty first cell, where the rows have names. Tells of that, or of a doubt.
void addCornerCell(TableSample& sample, std::vector<Diagnostic>& notices);

} // namespace warptally
