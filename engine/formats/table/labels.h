// Cells that pass for data but are names: a header of years or of pandas' 0, 1, 2, and the names of rows.
#pragma once

#include "engine/formats/table/shape.h"

namespace warptally {

enum class FirstRow { Data, InDoubt, Header };

/// Of the first of `rows`, which has nothing but numbers in the columns of numbers.
FirstRow judgeFirstRow(RowSpan rows, const TableShape& shape);

/// Where the numbers in a column go up in steps of 1, from a whole number from 0 to `most`: that number.
std::optional<double> firstRowNumber(RowSpan rows, std::size_t column, double most = 1);

/// Gives a header that is one cell short an empty first cell, where the rows have names. Tells of that, or of a doubt.
void addCornerCell(TableSample& sample, std::vector<Diagnostic>& notices);

} // namespace warptally
