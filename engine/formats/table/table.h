// The steps of reading a table: its layout, the rows of its data, and the numbers in one column of them.
#pragma once

#include "engine/formats/table/shape.h"

#include <stop_token>

namespace warptally {

/// How a table is laid out, from its first rows.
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
TableLayout tableLayoutOf(const TableText& text, const FileSource& source);

struct TakenRows {
    TableLines lines = {};
    std::vector<Diagnostic> notices = {}; ///< Of what was skipped, or is in doubt.
    bool withoutLast = false;             ///< The last row that was visited is the total of the others.
};

/// Whether it is "Mean", "Total" or the like.
bool namesStatistic(std::string_view cell);

struct PlainCells;
struct PlainStretch;

/// Takes the rows of the data, in order.
class RowVisitor {
public:
    virtual ~RowVisitor() = default;
    /// Returns what the row adds to a total.
    virtual double addRow(const TableRow& row) = 0;
    /// Nothing where every row must be added by itself.
    virtual std::optional<PlainCells> plainCells() const = 0;
    virtual void addPlain(const PlainStretch& rows) = 0;
};

/// Throws DecodeError where a second block of data follows the first.
TakenRows visitRows(const TableText& text, const TableLayout& layout, const FileSource& source,
                    const std::stop_token& stop, RowVisitor& visitor);

/// Throws EntryError at a cell that cannot be counted, and DecodeError at a row that fits no column.
std::unique_ptr<Dataset> readColumn(const TableText& text, const TableLayout& layout, std::size_t column,
                                    const FileSource& source, const std::stop_token& stop);

} // namespace warptally
