#include "engine/formats/table/header.h"

#include "engine/core/wording.h"
#include "engine/formats/table/labels.h"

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

/// "Year,2024" may pass for data. But it has no header, and something fuller or set apart follows it.
bool endsSettings(const TableRow& row, const TableTop& top, const TableShape& shape) {
    const bool headed = top.header != nullptr && shape.isNames(*top.header);
    if (openingOf(*top.data) == Opening::Number) {
        return !headed && shape.isNames(row) && top.data->cells.size() != shape.width;
    }
    return !headed && (shape.isNames(row) ? row.afterGap || row.filledCells() > top.data->filledCells()
                                          : row.afterGap && top.data->cells.size() < shape.width);
}

/// The header is the first of the fullest rows in the last paragraph, so that units, or a first row of data with a word
/// in it, do not pass as it. Only in a list of settings is it the last. A row with the wanted name comes before either.
TableTop namesAboveData(const TableSample& sample, const FileSource& source) {
    const TableShape& shape = sample.shape;
    const std::size_t end = source.lines.first ? sample.rowAt(*source.lines.first) : sample.end;
    TableTop top;
    bool gap = false;           // Since the last row that may be a header.
    bool hasSetting = false;    // In or below the header.
    bool amongSettings = false; // The header is one of a list.
    const auto isWanted = [&](const TableRow* row) {
        return row != nullptr && row->cells.size() >= shape.width && hasWantedName(*row, source);
    };
    for (std::size_t i = 0; i < end && (i <= sample.begin || top.data == nullptr); ++i) {
        const TableRow& row = sample.rows[i];
        gap = (gap || row.afterGap) && openingOf(row) != Opening::Number;
        top = top.data != nullptr && endsSettings(row, top, shape) ? TableTop{} : top;
        // Lines that are asked for may lie below a block of any shape.
        if (shape.fits(row) ||
            (source.lines.first && top.header != nullptr && row.numbers() > 0 && !shape.isUnlike(row))) {
            top.data = top.data != nullptr ? top.data : &row;
            gap = false;
        } else if (mayBeHeader(row, sample)) {
            const int wanted = (isWanted(&row) ? 1 : 0) - (isWanted(top.header) ? 1 : 0);
            const bool names = shape.isNames(row) && !startsWithUnit(row);
            const bool better =
                top.header == nullptr || top.header->cells[0].starts_with("# ") || (names && (gap || amongSettings)) ||
                row.filledCells() + (gap ? 1 : 0) > top.header->filledCells() + (top.header->cells[0].empty() ? 1 : 0);
            const bool newBlock = names && (source.lines.first ? gap || wanted >= 0 : wanted > 0);
            if (top.data != nullptr ? newBlock : wanted > 0 || (wanted == 0 && better)) {
                amongSettings &= top.header != nullptr && !gap && row.filledCells() == top.header->filledCells();
                top = {&row};
                hasSetting = false;
            }
            hasSetting |= top.data == nullptr && isSetting(row, shape);
            amongSettings |= hasSetting || (top.data == nullptr && shape.isUnlike(row) && &row - top.header >= 2);
            gap = false;
        }
    }
    top.data = top.data != nullptr ? top.data : &sample.rows[std::min(end, sample.begin)];
    if (hasSetting && top.header != nullptr && top.data > top.header && !isWanted(top.header) &&
        (top.header->cells.size() < shape.width || top.data->afterGap || !mayBeHeader(top.data[-1], sample))) {
        top.header = nullptr; // The settings end above the data, and no names follow them.
    }
    return top;
}

} // namespace

TableTop findTop(const TableSample& sample, const FileSource& source) {
    TableTop top = namesAboveData(sample, source);
    // A row that fills less than half of the columns may be a title above a header of numbers.
    const bool named =
        top.header != nullptr && (2 * top.header->filledCells() > sample.shape.width || top.header->cells[0].empty());
    if (!named && !source.lines.header && top.data->line < source.lines.first.value_or(endOfText)) {
        const FirstRow verdict =
            judgeFirstRow(RowSpan(sample.rows).subspan(top.data - sample.rows.data()), sample.shape);
        const bool isHeader =
            verdict == FirstRow::Header || (top.header == nullptr && hasWantedName(*top.data, source));
        top.header = isHeader ? top.data : top.header;
        top.inDoubt = verdict == FirstRow::InDoubt && !isHeader && !source.lines.first;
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
