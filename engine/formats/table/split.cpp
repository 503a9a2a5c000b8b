#include "engine/formats/table/split.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <map>

namespace warptally {
namespace {

/// Lines such as 1,5 are one column or two. A header, or an option, tells which.
bool commasAreDecimal(const TableSplit& whole, const TableSplit& atCommas, const FileSource& source) {
    const auto isOneNumber = [](const TableRow& row) { return isNumber(row.cells[0]); };
    const auto first = std::ranges::find_if(whole.rows, isOneNumber);
    if (first == whole.rows.end() || whole.fit < 0.9 * atCommas.fit - 1.0 / static_cast<double>(whole.rows.size())) {
        return false;
    }
    if (first != whole.rows.begin()) {
        const auto header = std::ranges::find(atCommas.rows, (first - 1)->line, &TableRow::line);
        return header != atCommas.rows.end() && header->cells.size() == 1;
    }
    if (source.decimal != DecimalMark::AsTableSuggests || source.selection.entry == "2") {
        return source.decimal == DecimalMark::Comma;
    }
    if (!std::all_of(first, whole.rows.end(),
                     [&](const TableRow& row) { return isOneNumber(row) || isMissing(row.cells[0]); })) {
        return false;
    }
    if (std::ranges::any_of(atCommas.rows, [&](const TableRow& row) { return row.cells.size() != atCommas.width; })) {
        return true;
    }
    if (atCommas.width > 2) {
        return false;
    }
    throw DecodeError(
        source.path,
        fmt::format("line {}: '{}' may be one number with a decimal comma, or two columns, and no header tells.",
                    first->line, printable(first->cells[0])),
        decimalMarks());
}

} // namespace

TableSplit::TableSplit(std::string_view text, char between) : separator(between) {
    constexpr std::size_t mostRows = 1000;
    RowSplitter splitter(text, separator);
    std::map<std::size_t, std::size_t> widths;
    std::size_t numbers = 0;
    std::size_t others = 0;
    std::size_t cells = 0;
    for (TableRow row; rows.size() < mostRows && (cells < 200'000 || rows.size() < 8) && splitter.next(row);) {
        rows.push_back(row);
        cells += row.cells.size();
        const std::size_t own = row.numbers();
        if (own != 0 && ++widths[row.cells.size()] >= widths[width]) {
            width = row.cells.size();
        }
        numbers += own;
        others += static_cast<std::size_t>(std::ranges::count_if(row.cells, [](const std::string& cell) {
            return cell.find_first_of("0123456789") != std::string::npos && !isNumber(cell);
        }));
    }
    fit = numbers == 0 ? 0 : static_cast<double>(numbers) / static_cast<double>(numbers + others);
}

/// The right separator leaves whole numbers in the cells. A wrong one leaves digits among other letters.
TableSplit bestSplit(std::string_view text, const FileSource& source) {
    const TableSplit whole(text, RowSplitter::noSeparator);
    std::optional<TableSplit> best;
    for (const char separator : {'\t', ';', '|', ',', RowSplitter::runsOfSpace}) {
        TableSplit split(text, separator);
        if (split.width < 2 || (best && split.fit <= best->fit)) {
            continue;
        }
        // Space is inside many cells too. It separates only where nothing else does, or between decimal commas.
        if (separator == RowSplitter::runsOfSpace) {
            const TableRow& last = split.rows.back();
            const bool groupsThousands = whole.fit >= split.fit && split.rows.front().cells.size() == 1;
            const bool betweenNumbers =
                split.fit == 1 && last.numbers() == last.cells.size() && !last.cells[0].ends_with(',');
            if (groupsThousands || (best && (best->separator != ',' || !betweenNumbers))) {
                continue;
            }
        }
        best = std::move(split);
    }
    return !best || (best->separator == ',' && commasAreDecimal(whole, *best, source)) ? whole : *best;
}

} // namespace warptally
