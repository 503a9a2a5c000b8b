#include "engine/formats/table/layout.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/formats/table/header.h"
#include "engine/formats/table/labels.h"
#include "engine/formats/table/split.h"

#include <fmt/format.h>

#include <set>

namespace warptally {
namespace {

std::vector<bool> numericColumns(const TableSplit& split) {
    std::vector<std::ptrdiff_t> lead(split.width, -1);
    std::vector<bool> any(split.width);
    for (const TableRow& row : split.rows) {
        const bool counts = row.cells.size() >= split.width && row.numbers() != 0;
        for (std::size_t column = 0; counts && column < split.width; ++column) {
            const std::string& cell = row.cells[column];
            lead[column] += isNumber(cell) ? 1 : cell.empty() || isMissing(cell) ? 0 : -1;
            any[column] = any[column] || isNumber(cell);
        }
    }
    for (std::size_t column = 0; column < split.width; ++column) {
        any[column] = any[column] && lead[column] >= -1;
    }
    return any;
}

/// R's write.table starts each row with its name in quotes, and pandas' print with its number. Neither has a cell for
/// those in the header. Between commas and under words, a cell too many is as likely to come from a decimal comma.
bool lacksCornerCell(const TableSplit& split) {
    const TableRow& top = split.rows[0];
    const auto below = std::span(split.rows).subspan(1);
    const auto isWhole = [&](const TableRow& row) {
        return row.cells.size() == split.width && !row.cells.back().empty();
    };
    const bool hasRowNames = top.startsQuoted && std::ranges::all_of(below, &TableRow::startsQuoted);
    return (split.separator != ',' || top.numbers() == top.cells.size()) && top.cells.size() + 1 == split.width &&
           std::ranges::all_of(below, isWhole) &&
           (hasRowNames || (split.width > 2 && !top.cells[0].starts_with('#') && hasRowNumbers(below)));
}

/// The header, which may be of numbers. Null where there is none.
const TableRow* findHeader(const TableSplit& split, std::size_t firstData, const FileSource& source,
                           TableLayout& layout) {
    const TableRow* const header = headerRow(split.rows, firstData, split.width, source);
    // A row that fills less than half of the columns may be a title above such a header.
    if (firstData == split.rows.size() || header == &split.rows[firstData] ||
        (header != nullptr && (2 * header->filledCells() > split.width || header->cells[0].empty()))) {
        return header;
    }
    const TableRow& top = split.rows[firstData];
    const FirstRow verdict = judgeFirstRow(std::span(split.rows).subspan(firstData), layout.numeric);
    if (verdict == FirstRow::InDoubt) {
        const auto name = std::ranges::find_if(
            top.cells, [&](const std::string& cell) { return isNumber(cell) && !isColumnNumber(cell, split.width); });
        Diagnostic& doubt = layout.notices.emplace_back(fmt::format(
            "Line {} is counted, but may be a header of numbers. If it is, put a letter before each of them.",
            top.line));
        if (header == nullptr && name != top.cells.end()) {
            doubt.remedies = {{Option::Column, *name}};
        }
    }
    return verdict == FirstRow::Header ? &top : header;
}

/// Data loggers write a second such row, which says how each column was sampled.
void skipUnits(const TableRows& rows, std::size_t header, TableLayout& layout) {
    for (std::size_t i = header + 1; i <= header + 2 && i + 1 < rows.size(); ++i) {
        if (!isUnitsRow(rows[i], layout.numeric)) {
            return;
        }
        std::vector<std::string> units = rows[i].cells;
        std::erase(units, "");
        layout.firstDataLine = rows[i].line + 1;
        layout.notices.emplace_back(
            fmt::format("Line {} is taken as units, and not counted: {}.", rows[i].line, someNames(units)));
    }
}

std::vector<std::string> columnNames(const TableRow* header, const TableSplit& split) {
    std::vector<std::string> names = header != nullptr ? header->cells : std::vector<std::string>(split.width);
    if (names[0].starts_with('#') && split.separator == RowSplitter::runsOfSpace) {
        // As NumPy writes it: "# x y". A remark of another length names nothing.
        names[0].erase(0, 1);
        std::erase(names, "");
        names = names.size() == split.width ? names : std::vector<std::string>(split.width);
    } else if (names[0].starts_with("# ")) {
        names[0].erase(0, 2);
    }
    // Each column gets a name that chooses it, so one that repeats is numbered everywhere.
    const std::multiset<std::string> given(names.begin(), names.end());
    std::set<std::string> taken(names.begin(), names.end());
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::string& name = names[column];
        if (const std::string number = std::to_string(column + 1); name.empty()) {
            name = given.contains(number) ? "column " + number : number;
        } else if (std::next(given.lower_bound(name)) == given.upper_bound(name)) {
            continue;
        }
        while (!taken.insert(name).second) {
            name += fmt::format(" ({})", column + 1);
        }
    }
    return names;
}

std::optional<char> markProvenBy(const TableRows& rows, std::uint64_t firstLine) {
    std::set<char> marks;
    for (const TableRow& row : rows) {
        for (const std::string& cell : row.cells) {
            const bool point = numberIn(cell, '.').has_value();
            if (row.line >= firstLine && point != numberIn(cell, ',').has_value()) {
                marks.insert(point ? '.' : ',');
            }
        }
    }
    return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

/// Whether a header could pass for data: it has a name that starts with a digit, or none above the numbers.
bool resemblesData(const TableRow& header, const std::vector<bool>& numeric) {
    bool namesNumbers = false;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string& name = header.cells[column];
        if (name.find_first_of("0123456789") == 0 || isNumber(name)) {
            return true;
        }
        namesNumbers |= column < numeric.size() && numeric[column] && !name.empty();
    }
    return !namesNumbers;
}

void explainLayout(const TableSplit& split, const TableRow* header, TableLayout& layout) {
    const std::uint64_t top = header != nullptr ? header->line : layout.firstDataLine;
    if (header == nullptr && split.width > 1 && layout.notices.empty()) {
        layout.notices.emplace_back(fmt::format("This table has no header, so line {} is counted too.", top));
    }
    if (top > split.rows[0].line) {
        layout.notices.emplace_back(
            fmt::format("What stands above line {} is taken as a title, and not counted.", top));
    }
    if (header != nullptr && resemblesData(*header, layout.numeric)) {
        const bool numbersOnly = header->numbers() == header->cells.size();
        layout.notices.emplace_back(fmt::format("Line {} is taken as the header, and not counted.{}", top,
                                                numbersOnly ? " If it is data, put a line of names above it." : ""));
    }
    const auto spaced = std::ranges::find_if(split.rows, [](const TableRow& row) {
        return row.cells[0].find(' ') != std::string::npos && isNumber(row.cells[0]);
    });
    if (split.separator == RowSplitter::noSeparator && spaced != split.rows.end()) {
        layout.notices.emplace_back(
            fmt::format("'{}' on line {} is taken as one number. If the space separates columns, "
                        "give each a name in the header.",
                        printable(spaced->cells[0]), spaced->line));
    }
}

} // namespace

bool isRemark(const TableRow& row, const TableLayout& layout) {
    const std::string_view first = row.cells[0];
    if (!first.starts_with('#')) {
        return isWrapping(row);
    }
    // In a column of numbers, the sign can only strike a row out. Elsewhere it may start a name, as in "# of wells".
    const bool apart = first == "#" || first.starts_with("# ");
    return layout.numeric[0] ? apart || isNumber(first.substr(1))
                             : apart && (row.cells.size() != layout.columns.size() || row.numbers() == 0);
}

TableLayout tableLayoutOf(std::string_view text, const FileSource& source) {
    TableSplit split = bestSplit(text, source);
    if (split.width == 0) {
        const std::string last = split.rows.empty() ? ""
                                                    : fmt::format(" (line {} has '{}')", split.rows.back().line,
                                                                  printable(split.rows.back().cells[0].substr(0, 60)));
        throw DecodeError(source.path, "no cell in the first rows of this table is a number" + last + ".");
    }
    if (lacksCornerCell(split)) {
        split.rows[0].cells.emplace(split.rows[0].cells.begin());
    }
    TableLayout layout;
    layout.separator = split.separator;
    layout.numeric = numericColumns(split);
    const auto isValue = [](const std::string& cell) { return cell.empty() || isNumber(cell) || isMissing(cell); };
    if (split.rows.size() == 1 && std::ranges::all_of(split.rows[0].cells, isValue) && !source.selection.entry) {
        layout.oneRowList = true;
        layout.columns = {"1"};
        layout.numeric = {true};
        return layout;
    }
    const std::size_t firstData = firstDataRow(split.rows, layout.numeric);
    const TableRow* const header = findHeader(split, firstData, source, layout);
    layout.columns = columnNames(header, split);
    layout.hasHeader = header != nullptr;
    layout.hasRowNames = header != nullptr && header->cells[0].empty();
    layout.numeric.resize(layout.columns.size());
    layout.firstDataLine =
        header != nullptr ? header->line + 1 : split.rows[firstData < split.rows.size() ? firstData : 0].line;
    if (header != nullptr) {
        skipUnits(split.rows, static_cast<std::size_t>(header - split.rows.data()), layout);
    }
    layout.provenMark = markProvenBy(split.rows, layout.firstDataLine);
    explainLayout(split, header, layout);
    return layout;
}

} // namespace warptally
