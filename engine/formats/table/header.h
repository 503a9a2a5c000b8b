// Which of the first rows of a table are titles, the header, units or data.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/formats/table/text.h"

namespace warptally {

/// A Markdown fence, or the line that tells Excel the separator.
bool isWrapping(const TableRow& row);

/// Whether a name could as well be the number of a column.
bool isColumnNumber(std::string_view name, std::size_t width);

/// The number of rows where there is none. `numeric` says which columns have numbers.
std::size_t firstDataRow(const TableRows& rows, const std::vector<bool>& numeric);

/// Null where there is none.
const TableRow* headerRow(const TableRows& rows, std::size_t firstData, std::size_t width, const FileSource& source);

/// Whether a row under the header gives units.
bool isUnitsRow(const TableRow& row, const std::vector<bool>& numeric);

} // namespace warptally
