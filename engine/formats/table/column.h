// The rows of a table's data, and the numbers in one column of them.
#pragma once

#include "engine/formats/table/layout.h"

#include <functional>
#include <stop_token>

namespace warptally {

struct TakenRows {
    TableLines lines = {};
    std::vector<Diagnostic> notices = {}; ///< Of what was skipped, or is in doubt.
    bool withoutLast = false;             ///< The last row that was visited is the total of the others.
};

/// `visit` returns the row's value. Throws DecodeError where a second block of data follows the first.
TakenRows visitRows(std::string_view text, const TableLayout& layout, const FileSource& source,
                    const std::stop_token& stop, const std::function<double(const TableRow&)>& visit);

/// Throws EntryError at a cell that cannot be counted, and DecodeError at a row that fits no column.
std::unique_ptr<Dataset> readColumn(std::string_view text, const TableLayout& layout, std::size_t column,
                                    const FileSource& source, const std::stop_token& stop);

} // namespace warptally
