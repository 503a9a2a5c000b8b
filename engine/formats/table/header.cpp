#include "engine/formats/table/header.h"

#include "engine/core/wording.h"

#include <algorithm>
#include <set>

namespace warptally {
namespace {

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

} // namespace

bool isWrapping(const TableRow& row) {
    return row.filledCells() == 1 && (row.cells[0].starts_with("```") || row.cells[0].starts_with("sep="));
}

bool isColumnNumber(std::string_view name, std::size_t width) {
    const std::optional<CellNumber> number = numberIn(name, '.');
    return number && number->value >= 1 && number->magnitude.value_or(width + 1) <= width;
}

/// Lines above the header such as "Year,2024" look like data, but for what follows them.
std::size_t firstDataRow(const TableRows& rows, const std::vector<bool>& numeric) {
    constexpr std::size_t mostTitleRows = 40;
    std::size_t start = 0;
    bool allShort = true;
    for (std::size_t i = 0; i + 1 < std::min(rows.size(), mostTitleRows) && !isNumber(rows[i].cells[0]); ++i) {
        const bool isFull = rows[i].filledCells() >= numeric.size();
        if (isFull && rows[i].numbers() == 0 && !isDataRow(rows[i], numeric)) {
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
    const std::string wanted = foldedName(source.selection.entry.value_or(""));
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
    // Asking for a column by a number in the first row makes that row the header.
    if (header == nullptr && firstData < rows.size() && hasWanted(rows[firstData]) && !isColumnNumber(wanted, width)) {
        header = &rows[firstData];
    }
    return header;
}

/// A first row of data with words for its numbers must not pass as one,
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

} // namespace warptally
