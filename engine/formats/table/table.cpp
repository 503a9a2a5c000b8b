// One column of a CSV or TSV table, or a plain list of numbers.
#include "engine/formats/table/table.h"
#include "engine/formats/format.h"

#include <fmt/format.h>

namespace warptally {
namespace {

std::size_t namedColumn(const std::vector<std::string>& names, const Container& table, const FileSource& source) {
    const std::string& wanted = source.selection.entry.value();
    if (const auto exact = std::ranges::find(names, wanted); exact != names.end()) {
        return static_cast<std::size_t>(exact - names.begin());
    }
    const std::string folded = foldedName(wanted);
    std::vector<std::size_t> matches;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string name = foldedName(names[column]);
        if (name == folded || name == fmt::format("{} ({})", folded, column + 1)) {
            matches.push_back(column);
        }
    }
    if (matches.size() > 1) {
        throw UsageError(Option::Column,
                         fmt::format("columns {} and {} of {} are both named '{}'. Give the number of one.",
                                     matches[0] + 1, matches[1] + 1, source.path, wanted));
    }
    const std::uint64_t number = numberIn(wanted, '.').value_or(CellNumber{}).magnitude.value_or(0);
    if (matches.empty() && (number == 0 || number > names.size() || wanted != std::to_string(number))) {
        throw noSuchEntry(table, source);
    }
    return matches.empty() ? number - 1 : matches[0];
}

/// A file that turns out not to be UTF-8 is decoded in one piece, and read again.
template <class Read>
auto withText(const TableText& text, const InputFile& file, Read read) {
    try {
        return read(text);
    } catch (const NotUtf8&) {
        return read(TableText(file, false));
    }
}

Container openTable(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    const TableText text(file, true);
    const TableLayout layout = withText(text, file, [&](const TableText& each) { return tableLayoutOf(each, source); });
    Container table{.entries = {},
                    .open =
                        [=](std::size_t column, std::uint64_t) {
                            return withText(text, file, [&](const TableText& each) {
                                return readColumn(each, layout, column, source, stop);
                            });
                        },
                    .content = Content::Table};
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        const bool isText = layout.shape.kinds[column] == ColumnKind::Text;
        table.entries.push_back({.name = layout.columns[column], .holdsLabels = layout.headerLine != 0 && isText});
    }
    table.candidates =
        source.selection.entry ? std::vector{namedColumn(layout.columns, table, source)} : layout.defaultColumns;
    return table;
}

/// Under any other name, only lines of nothing but numbers are a table, below at most a header and remarks.
bool beginsLikeNumbers(std::string_view head, std::string_view /*suffix*/) {
    std::string text = asUtf8(std::string(head)).value_or("");
    if (head.size() == recognitionBytes) {
        text.erase(std::min(text.find_last_of("\r\n"), text.size())); // The last line may go on.
    }
    std::ranges::replace_if(
        text, [](char letter) { return letter == ',' || letter == ';'; }, ' ');
    RowSplitter splitter(TableText{text}, RowSplitter::runsOfSpace);
    const auto isPlain = [](const std::string& cell) { return isValue(cell) && !cell.ends_with('%'); };
    std::size_t rows = 0;
    std::size_t headers = 0;
    for (TableRow row; splitter.next(row);) {
        if (std::ranges::all_of(row.cells, isPlain)) {
            rows += std::ranges::any_of(row.cells, isNumber) ? 1 : 0;
        } else if (!row.cells[0].starts_with('#') && (rows != 0 || ++headers > 1)) {
            return false;
        }
    }
    return rows >= 2;
}

} // namespace

Format tableFormat() {
    return {.name = "table",
            .content = Content::Table,
            .open = openTable,
            .suffixes = {".csv", ".tsv", ".tab"},
            .mimeTypes = {"text/csv", "text/tab-separated-values"},
            .claims = beginsLikeNumbers,
            .sharedSuffixes = {".txt"}};
}

} // namespace warptally
