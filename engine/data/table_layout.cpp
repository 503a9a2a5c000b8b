#include "engine/data/table_layout.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/data/tensor.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace warptally {
namespace {

using TableRows = std::vector<TableRow>;

std::size_t numbersIn(const TableRow& row) {
    return static_cast<std::size_t>(std::ranges::count_if(row.cells, isNumber));
}

/// A Markdown fence, or the line that tells Excel the separator.
bool isWrapping(const TableRow& row) {
    return row.filledCells() == 1 && (row.cells[0].starts_with("```") || row.cells[0].starts_with("sep="));
}

/// The first rows, split in one way.
struct TableSplit {
    char separator;
    TableRows rows;
    std::size_t width = 0; ///< The commonest number of cells in a row with a number.
    double fit = 0;        ///< The share of numbers among the cells that have a digit.

    TableSplit(std::string_view text, char between) : separator(between) {
        constexpr std::size_t mostRows = 1000;
        RowSplitter splitter(text, separator);
        std::map<std::size_t, std::size_t> widths;
        std::size_t numbers = 0;
        std::size_t others = 0;
        std::size_t cells = 0;
        for (TableRow row; rows.size() < mostRows && (cells < 200'000 || rows.size() < 8) && splitter.next(row);) {
            rows.push_back(row);
            cells += row.cells.size();
            const std::size_t own = numbersIn(row);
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
};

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
    if (source.decimal != DecimalMark::AsTableSuggests || source.column == "2") {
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
    throw DecodeError(source.path, fmt::format("line {}: '{}' may be one number with a decimal comma, or two columns. "
                                               "Give --decimal comma or --decimal point, or add a header.",
                                               first->line, printable(first->cells[0])));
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
                split.fit == 1 && numbersIn(last) == last.cells.size() && !last.cells[0].ends_with(',');
            if (groupsThousands || (best && (best->separator != ',' || !betweenNumbers))) {
                continue;
            }
        }
        best = std::move(split);
    }
    return !best || (best->separator == ',' && commasAreDecimal(whole, *best, source)) ? whole : *best;
}

std::vector<bool> numericColumns(const TableSplit& split) {
    std::vector<std::ptrdiff_t> lead(split.width, -1);
    std::vector<bool> any(split.width);
    for (const TableRow& row : split.rows) {
        const bool counts = row.cells.size() >= split.width && numbersIn(row) != 0;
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

/// Whether a row has a number, or a word for a missing one, and no other text in the columns of numbers.
bool isDataRow(const TableRow& row, const std::vector<bool>& numeric) {
    bool found = false;
    for (std::size_t column = 0; column < std::min(row.cells.size(), numeric.size()); ++column) {
        const std::string& cell = row.cells[column];
        if (numeric[column] && !cell.empty()) {
            if (!isNumber(cell) && !isMissing(cell)) {
                return false;
            }
            found = true;
        }
    }
    return found && !row.cells[0].starts_with("# ");
}

/// Where the data starts. Lines above the header such as "Year,2024" look like data, but for what follows them.
std::size_t firstDataRow(const TableRows& rows, const std::vector<bool>& numeric) {
    constexpr std::size_t mostTitleRows = 40;
    std::size_t start = 0;
    bool allShort = true;
    for (std::size_t i = 0; i + 1 < std::min(rows.size(), mostTitleRows) && !isNumber(rows[i].cells[0]); ++i) {
        const bool isFull = rows[i].filledCells() >= numeric.size();
        if (isFull && numbersIn(rows[i]) == 0 && !isDataRow(rows[i], numeric)) {
            start = rows[i].afterGap || allShort ? i : start;
            if (isDataRow(rows[i + 1], numeric)) {
                break;
            }
        }
        allShort = allShort && !isFull;
    }
    while (start < rows.size() && !isDataRow(rows[start], numeric)) {
        ++start;
    }
    return start;
}

/// Of the rows above the data, the one that has the column asked for; or else the first of the fullest in the last
/// block. So a first row of data with a word in it is reported, and does not pass as the header.
const TableRow* headerRow(const TableRows& rows, std::size_t firstData, std::size_t width, const FileSource& source) {
    const std::string wanted = foldedName(source.column.value_or(""));
    const auto hasWanted = [&](const TableRow& row) {
        return !wanted.empty() && row.cells.size() >= width &&
               std::ranges::any_of(row.cells, [&](const std::string& cell) { return foldedName(cell) == wanted; });
    };
    const TableRow* header = nullptr;
    for (std::size_t i = 0; i < firstData; ++i) {
        const TableRow& row = rows[i];
        if (isWrapping(row) || (row.cells.size() < width && (row.cells.size() == 1 || row.cells[0].starts_with('#')))) {
            continue;
        }
        if (header == nullptr ||
            (hasWanted(row) && (!hasWanted(*header) || row.filledCells() > header->filledCells())) ||
            (!hasWanted(*header) &&
             (header->cells[0].starts_with("# ") || row.filledCells() + (row.afterGap ? 1 : 0) >
                                                        header->filledCells() + (header->cells[0].empty() ? 1 : 0)))) {
            header = &row;
        }
    }
    // Names that are numbers, such as years, show only in being asked for.
    const std::optional<CellNumber> number = numberIn(wanted, '.');
    if (header == nullptr && firstData < rows.size() && hasWanted(rows[firstData]) &&
        !(number && number->magnitude.value_or(width + 1) - 1 < width)) {
        header = &rows[firstData];
    }
    return header;
}

/// R's write.table starts each row with its name in quotes, and has no cell for those in the header. Between commas,
/// a cell too many is as likely to come from a decimal comma.
bool lacksCornerCell(const TableSplit& split) {
    const TableRow& top = split.rows[0];
    return split.separator != ',' && top.startsQuoted && top.cells.size() + 1 == split.width &&
           std::all_of(split.rows.begin() + 1, split.rows.end(), [&](const TableRow& row) {
               return row.startsQuoted && row.cells.size() == split.width && !row.cells.back().empty();
           });
}

bool isBracketed(std::string_view cell) {
    return (cell.starts_with('(') && cell.ends_with(')')) || (cell.starts_with('[') && cell.ends_with(']'));
}

/// Not so a number with something around it, such as "<0.5", "(12)", "$5" or "about 3".
bool mayBeUnit(std::string_view cell) {
    if (isBracketed(cell)) {
        return !isNumber(cell.substr(1, cell.size() - 2)) || cell.substr(1, cell.size() - 2) == "1";
    }
    const std::size_t digit = cell.find_first_of("0123456789");
    if (digit == std::string_view::npos) {
        // Neither a spreadsheet's error, nor digits of full width.
        return !cell.starts_with('#') && !(cell >= "０" && cell < "：");
    }
    const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    return digit == 0 ? cell.starts_with("1/") || cell.starts_with("10^")
                      : isLetter(cell[0]) && cell[digit - 1] != ' ' && cell.find('.', digit) == std::string_view::npos;
}

/// Whether a row under the header gives units. A first row of data with words for its numbers must not pass as one,
/// and shows in having text in the other columns too, and the same word for all its numbers.
bool isUnitsRow(const TableRow& row, const std::vector<bool>& numeric) {
    std::set<std::string> units;
    bool hasOtherText = false;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& cell = row.cells[column];
        if (cell.empty() || isMissing(cell)) {
            continue;
        }
        if (column >= numeric.size() || isNumber(cell) || (numeric[column] && !mayBeUnit(cell))) {
            return false;
        }
        if (numeric[column]) {
            units.insert(cell);
        } else {
            hasOtherText |= !isBracketed(cell) && !lowerCase(cell).starts_with("unit");
        }
    }
    return units.size() >= (hasOtherText && !std::ranges::all_of(units, isBracketed) ? 2 : 1);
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
        layout.notices.push_back(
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
    std::set<std::string> taken;
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::string& name = names[column];
        name = name.empty() ? std::to_string(column + 1) : name;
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

} // namespace

bool isRemark(const TableRow& row, std::size_t columns) {
    const std::string& first = row.cells[0];
    if (isWrapping(row)) {
        return true;
    }
    return first == "#" || first.starts_with("# ") ? row.cells.size() != columns || numbersIn(row) == 0 : false;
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
    if (split.rows.size() == 1 && std::ranges::all_of(split.rows[0].cells, isValue) && !source.column) {
        layout.oneRowList = true;
        layout.columns = {"1"};
        layout.numeric = {true};
        return layout;
    }
    const std::size_t firstData = firstDataRow(split.rows, layout.numeric);
    const TableRow* const header = headerRow(split.rows, firstData, split.width, source);
    layout.columns = columnNames(header, split);
    layout.numeric.resize(layout.columns.size());
    layout.firstDataLine =
        header != nullptr ? header->line + 1 : split.rows[firstData < split.rows.size() ? firstData : 0].line;
    if (header != nullptr) {
        skipUnits(split.rows, static_cast<std::size_t>(header - split.rows.data()), layout);
    }
    layout.provenMark = markProvenBy(split.rows, layout.firstDataLine);
    if (header == nullptr && split.width > 1) {
        layout.notices.push_back(
            fmt::format("This table has no header, so line {} is counted too.", layout.firstDataLine));
    }
    if (const std::uint64_t top = header != nullptr ? header->line : layout.firstDataLine; top > split.rows[0].line) {
        layout.notices.push_back(fmt::format("What stands above line {} is taken as a title, and not counted.", top));
    } else if (header != nullptr && std::ranges::any_of(header->cells, [](const std::string& cell) {
                   return cell.find_first_of("0123456789") == 0;
               })) {
        layout.notices.push_back(fmt::format("Line {} is taken as the header, and not counted.", top));
    }
    return layout;
}

} // namespace warptally
