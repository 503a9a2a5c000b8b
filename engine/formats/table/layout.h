// How a table is laid out, from its first rows.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/formats/table/text.h"

namespace warptally {

struct TableLayout {
    char separator = ',';
    std::vector<std::string> columns; ///< Their names, all different. One that has none goes by its number.
    std::vector<bool> numeric;        ///< For each column, whether most of its first cells are numbers.
    std::uint64_t firstDataLine = 1;
    bool hasHeader = false;
    bool hasRowNames = false; ///< The header leaves the first column without a name.
    bool oneRowList = false;  ///< The whole text is one row of numbers, which is taken as a column.
    /// The decimal mark that cells of the first rows prove, where they agree on one.
    std::optional<char> provenMark;
    std::vector<Diagnostic> notices;
};

/// Throws DecodeError where there is no number, or where the text can be read in two ways.
TableLayout tableLayoutOf(std::string_view text, const FileSource& source);

/// Whether a row is a remark that starts with #, or a Markdown fence, and so no part of the data.
bool isRemark(const TableRow& row, const TableLayout& layout);

} // namespace warptally
