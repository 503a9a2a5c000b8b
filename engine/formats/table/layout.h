// How a table is laid out, from its first rows.
#pragma once

#include "engine/formats/table/shape.h"

namespace warptally {

struct TableLayout {
    char separator = ',';
    TableShape shape = {};                 ///< With a kind for each of `columns`.
    std::vector<std::string> columns = {}; ///< Their names, all different. One that has none goes by its number.
    std::vector<std::size_t> defaultColumns = {0}; ///< Those to try where none is asked for, in order.
    std::uint64_t headerLine = 0;                  ///< Zero where there is none.
    std::uint64_t firstLine = 1;                   ///< Of the data.
    bool oneRowList = false;             ///< The whole text is one row of numbers, which is taken as a column.
    std::optional<char> provenMark = {}; ///< The decimal mark that the first rows prove.
    std::vector<Diagnostic> notices = {};
};

/// Throws DecodeError where there is no number or the text can be read in two ways, and UsageError for wrong lines.
TableLayout tableLayoutOf(std::string_view text, const FileSource& source);

} // namespace warptally
