// The numbers in one column of a table.
#pragma once

#include "engine/formats/table/layout.h"

#include <stop_token>

namespace warptally {

/// Throws EntryError at a cell that cannot be counted, and DecodeError at a row that fits no column.
std::unique_ptr<Dataset> readColumn(std::string_view text, const TableLayout& layout, std::size_t column,
                                    const FileSource& source, const std::stop_token& stop);

} // namespace warptally
