#include "engine/formats/table/header.h"

#include "engine/core/wording.h"

#include <set>

namespace warptally {
namespace {

bool isBracketed(std::string_view cell) {
    return (cell.starts_with('(') && cell.ends_with(')')) || (cell.starts_with('[') && cell.ends_with(']'));
}

bool startsWithUnit(const TableRow& row) {
    return isBracketed(row.cells[0]) || isAmong(row.cells[0], "|unit|units|s|sec|ms|us|µs|ns|min|hz|m|mm|nm|ts|");
}

/// Not so a number with something around it, such as "<0.5", "(12)", "$5" or "about 3".
bool mayBeUnit(std::string_view cell) {
    const std::size_t digit = cell.find_first_of("0123456789");
    if (isBracketed(cell)) {
        return !isNumber(cell.substr(1, cell.size() - 2)) || cell.substr(1, cell.size() - 2) == "1";
    }
    if (digit == cell.npos) { // Neither a spreadsheet's error, nor digits of full width.
        return !cell.starts_with('#') && !(cell >= "０" && cell < "：");
    }
    const bool startsWithLetter = (cell[0] | 0x20) >= 'a' && (cell[0] | 0x20) <= 'z';
    return cell.starts_with("1/") || cell.starts_with("10^") ||
           (startsWithLetter && cell[digit - 1] != ' ' && cell.find('.', digit) == cell.npos);
}

/// As "Gain,5", "Gain=5" or "Mode: AC" are, above data that starts otherwise.
bool isSetting(const TableRow& row, const TableShape& shape) {
    const std::string_view cell = row.cells[0];
    return shape.isUnlike(row) && (row.numbers() == 1 || cell.find(": ") != cell.npos ||
                                   isNumber(trimmed(cell.substr(cell.find_last_of("=,;\t") + 1))));
}

/// Not so a Markdown fence, the line that tells Excel the separator, or a title or remark narrower than the data.
bool mayBeHeader(const TableRow& row, const TableSample& sample) {
    const std::size_t cells = row.cells.size();
    const bool wraps = row.filledCells() == 1 && (row.cells[0].starts_with("```") || row.cells[0].starts_with("sep="));
    return !wraps &&
           (row.cells[0].starts_with('#')                  ? cells >= sample.shape.width
            : sample.separator == RowSplitter::runsOfSpace ? cells == sample.shape.width
                                                           : cells >= std::min<std::size_t>(sample.shape.width, 2));
}

/// The first row of the data's shape. Settings such as "Year,2024" may pass for that. But names follow them that are
/// fuller or set apart, and none stand above them; or only the names below have the one that is wanted.
std::size_t firstDataRow(const TableSample& sample, const FileSource& source) {
    const TableRow* first = nullptr;
    const TableRow* names = nullptr;
    for (std::size_t i = 0; i < sample.end && (i <= sample.begin || first == nullptr); ++i) {
        const TableRow& row = sample.rows[i];
        if (sample.shape.isNames(row) &&
            (first == nullptr || (hasWantedName(row, source) && (names == nullptr || !hasWantedName(*names, source))) ||
             (names == nullptr && (row.afterGap || row.filledCells() != first->filledCells())))) {
            std::tie(first, names) = std::pair(nullptr, &row);
        }
        first = first == nullptr && sample.shape.fits(row) ? &row : first;
    }
    return first == nullptr ? sample.begin : first - sample.rows.data();
}

/// The header is the first of the fullest rows in the last paragraph, so that units, or a first row of data with a word
/// in it, do not pass as it. Only in a list of settings is it the last. A row with the wanted name comes before either.
const TableRow* namesAbove(const TableSample& sample, std::size_t data, const FileSource& source) {
    const TableShape& shape = sample.shape;
    const auto isWanted = [&](const TableRow* row) {
        return row != nullptr && row->cells.size() >= shape.width && hasWantedName(*row, source) ? 1 : 0;
    };
    const TableRow* header = nullptr;
    bool gap = false;           // Since the last row that may be a header.
    bool amongSettings = false; // The header is one of a list.
    for (const TableRow& row : sample.between(0, data)) {
        gap = (gap || row.afterGap) && openingOf(row) != LineStart::Number;
        if (!mayBeHeader(row, sample) || (header != nullptr && shape.fits(row))) {
            continue;
        }
        const bool names = shape.isNames(row) && !startsWithUnit(row);
        const bool better =
            header == nullptr || header->cells[0].starts_with("# ") || (names && (gap || amongSettings)) ||
            row.filledCells() + (gap ? 1 : 0) > header->filledCells() + (header->cells[0].empty() ? 1 : 0);
        header = isWanted(&row) + (better ? 1 : 0) > isWanted(header) ? &row : header;
        amongSettings = (amongSettings && !gap) || isSetting(row, shape) || (shape.isUnlike(row) && &row - header >= 2);
        gap = false;
    }
    // The settings may end above the data, with no names after them.
    const bool isOfSettings = amongSettings && isWanted(header) == 0 &&
                              (header->cells.size() < shape.width || sample.rows[data].afterGap ||
                               !mayBeHeader(sample.rows[data - 1], sample));
    return isOfSettings ? nullptr : header;
}

} // namespace

TableTop findTop(const TableSample& sample, const FileSource& source) {
    const std::size_t data = source.lines.first ? sample.rowAt(*source.lines.first) : firstDataRow(sample, source);
    TableTop top{namesAbove(sample, data, source), &sample.rows[data]};
    // A row that fills less than half of the columns may be a title above a header of numbers.
    const bool named =
        top.header != nullptr && (2 * top.header->filledCells() > sample.shape.width || top.header->cells[0].empty());
    if (!named && !source.lines.header && !source.lines.first) {
        const FirstRow verdict = judgeFirstRow(RowSpan(sample.rows).subspan(data), sample.shape);
        const bool isHeader =
            verdict == FirstRow::Header || (top.header == nullptr && hasWantedName(*top.data, source));
        top.header = isHeader ? top.data : top.header;
        top.inDoubt = verdict == FirstRow::InDoubt && !isHeader;
    }
    return top;
}

/// A first row of data with words for its numbers must not pass as one. It shows in starting like the data, and in
/// having text in the other columns too, and the same word for all its numbers.
bool isUnitsRow(const TableRow& row, const TableShape& shape) {
    const bool unlike = shape.width > 1 && shape.isUnlike(row);
    std::set<std::string> units;
    bool hasOtherText = false;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& cell = row.cells[column];
        if (cell.empty() || isMissing(cell) || !shape.hasNumbersIn(column)) {
            hasOtherText |= !unlike && !isValue(cell) && !isBracketed(cell) && !lowerCase(cell).starts_with("unit");
        } else if (isNumber(cell) ? unlike && startsWithUnit(row) : unlike || mayBeUnit(cell)) {
            units.insert(cell);
        } else {
            return false;
        }
    }
    return (unlike || row.numbers() == 0) &&
           units.size() >= (hasOtherText && !std::ranges::all_of(units, isBracketed) ? 2 : 1);
}

} // namespace warptally
