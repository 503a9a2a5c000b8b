#include "engine/formats/table/shape.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace warptally {
namespace {

bool startsWithWords(const TableRow& row) {
    return openingOf(row) != LineStart::Number;
}

/// The end of the run of rows with numbers that starts at `begin`. It takes two signs to tell that a row is of another
/// shape, because tables have empty rows, short rows, and labels that are numbers.
std::size_t endOfRun(RowSpan rows, std::size_t begin) {
    std::size_t end = begin;
    for (; end < rows.size() && rows[end].numbers() != 0; ++end) {
        const TableRow& row = rows[end];
        const TableRow& above = rows[std::max(end, begin + 1) - 1];
        const int signs = (row.afterGap && !above.afterGap ? 1 : 0) + (row.cells.size() != above.cells.size() ? 1 : 0) +
                          (startsWithWords(row) != startsWithWords(above) ? 1 : 0);
        if (signs > 1 || row.cells[0] == "#" || row.cells[0].starts_with("# ")) {
            break;
        }
    }
    return end;
}

TableShape shapeOf(RowSpan run) {
    TableShape shape;
    std::map<std::size_t, std::size_t> widths;
    // Labels such as X and Y may stand among numbers. Above them, they are more likely a header or settings.
    const auto numbered = std::ranges::find_if_not(run, startsWithWords);
    const bool labelled = 2 * (numbered - run.begin()) > std::ssize(run) ||
                          (numbered != run.end() && std::any_of(numbered, run.end() - 1, startsWithWords));
    for (const TableRow& row : run) {
        shape.width = ++widths[row.cells.size()] >= widths[shape.width] ? row.cells.size() : shape.width;
        shape.opening = labelled ? std::max(shape.opening, openingOf(row)) : shape.opening;
    }
    // A word in a list is a bad cell, and not a row of another kind.
    shape.opening = shape.width == 1 ? LineStart::Label : shape.opening;

    std::vector<std::array<std::size_t, 3>> counts(shape.width); // Of text, per cents and plain numbers.
    for (const TableRow& row : run) {
        const bool isWhole = row.cells.size() >= shape.width && row.numbers() != 0;
        for (std::size_t column = 0; isWhole && column < shape.width; ++column) {
            const std::string& cell = row.cells[column];
            counts[column][!isNumber(cell)       ? 0
                           : cell.ends_with('%') ? 1
                                                 : 2] += cell.empty() || isMissing(cell) ? 0 : 1;
        }
    }
    for (const auto& [text, percent, plain] : counts) {
        const ColumnKind other = percent != 0 && percent + plain > text ? ColumnKind::Percent : ColumnKind::Text;
        shape.kinds.push_back(plain != 0 && plain >= text + percent ? ColumnKind::Numbers : other);
    }
    return shape;
}

/// Takes the first run that can only be data, or else the longest. Rows that start with words count for little, because
/// settings come in hundreds too; and for less where they are like "Gain,5" or "Gain: 5".
void chooseRun(TableSample& sample, std::size_t begin) {
    const RowSpan rows = sample.rows;
    bool certain = false;
    for (std::size_t end = 0; begin < rows.size() && !certain; begin = std::max(end, begin + 1)) {
        end = endOfRun(rows, begin);
        const auto length = static_cast<double>(end - begin);
        const TableRow& row = rows[(begin + end) / 2];
        const bool labelled = row.cells.size() > 1 && startsWithWords(row);
        const double factor = row.cells[0].find(": ") != std::string::npos ? 0.1 : row.numbers() == 1 ? 0.5 : 2;
        const double weight = length < 2 ? length / 2 : labelled ? factor * std::sqrt(length) : length;
        const bool headed =
            begin != 0 && (begin == 1 || rows[begin - 1].afterGap) && rows[begin - 1].filledCells() == row.cells.size();
        certain = labelled ? length >= 3 && headed && row.numbers() > 1 : length >= (headed ? 2 : 3);
        if (certain || (weight != 0 && weight >= sample.weight)) {
            std::tie(sample.begin, sample.end, sample.weight) = std::tuple(begin, end, certain ? 100 * weight : weight);
        }
    }
    sample.shape = shapeOf(sample.between(sample.begin, sample.end));
}

/// Where lines further down are asked for, it has the top of the text, the lines just above those, and their first.
TableSample sampleAt(const TableText& text, char separator, const FileSource& source) {
    const TableLines& lines = source.lines;
    const std::uint64_t header = lines.header.value_or(0);
    const std::uint64_t first = lines.first.value_or(header + 1);
    const std::uint64_t near = std::max<std::uint64_t>(header != 0 ? header : first, 9) - 8;
    using Stretch = std::pair<std::uint64_t, std::uint64_t>;
    TableSample sample{separator};
    RowSplitter splitter(text, separator);
    for (const auto& [from, to] : {Stretch(1, near - 1), {near, first - 1}, {first, lines.last.value_or(endOfText)}}) {
        splitter.select(from, to);
        TableRow row;
        for (std::size_t rows = 0, cells = 0; rows < (cells < 200'000 ? 1000 : 9) && splitter.next(row); ++rows) {
            cells += sample.rows.emplace_back(row).cells.size();
        }
    }
    const auto named = std::ranges::find_if(sample.rows, [&](const TableRow& row) {
        return !lines.first && row.line >= first && row.numbers() == 0 && hasWantedName(row, source);
    });
    chooseRun(sample, sample.rowAt(named != sample.rows.end() ? named->line : first));
    return sample;
}

/// The share of numbers among the cells that have a digit, in the lines of the run that `where` has.
double fitOf(const TableSample& sample, const TableSample& where) {
    double numbers = 0;
    double withDigits = 0;
    for (const TableRow& row : sample.rows) {
        if (row.line >= where.rows[where.begin].line && row.line <= where.rows[where.end - 1].line) {
            for (const std::string& cell : row.cells) {
                numbers += isNumber(cell) ? 1 : 0;
                withDigits += isNumber(cell) || std::ranges::any_of(cell, isDigit) ? 1 : 0;
            }
        }
    }
    return numbers / std::max(withDigits, 1.0);
}

/// Lines such as 1,5 are one column or two. A header, or an option, tells which.
bool commasAreDecimal(const TableSample& whole, const TableSample& atCommas, const FileSource& source) {
    const auto first = std::ranges::find_if(whole.rows, [](const TableRow& row) { return isNumber(row.cells[0]); });
    const double slack = 1.0 / static_cast<double>(whole.rows.size());
    if (first == whole.rows.end() || first->startsQuoted ||
        fitOf(whole, atCommas) < 0.9 * fitOf(atCommas, atCommas) - slack) {
        return false;
    }
    if (first != whole.rows.begin()) {
        const auto header = std::ranges::find(atCommas.rows, (first - 1)->line, &TableRow::line);
        return header != atCommas.rows.end() && header->cells.size() == 1;
    }
    if (source.decimal != DecimalMark::AsTableSuggests || source.selection.entry == "2") {
        return source.decimal == DecimalMark::Comma;
    }
    const std::size_t width = atCommas.shape.width;
    const auto isOneValue = [](const TableRow& row) { return isValue(row.cells[0]); };
    const auto other = std::ranges::find_if_not(whole.rows, isOneValue);
    const bool allValues = other == whole.rows.end() || other->afterGap; // Notes may follow.
    const bool ragged = std::ranges::any_of(
        atCommas.rows, [&](const TableRow& row) { return row.cells.size() != width && isOneValue(row); });
    if (!allValues || ragged || width > 2) {
        return allValues && ragged;
    }
    throw DecodeError(
        source.path,
        fmt::format("line {}: '{}' may be one number with a decimal comma, or two columns, and no header tells.",
                    first->line, printable(first->cells[0])),
        decimalMarks());
}

} // namespace

LineStart openingOf(const TableRow& row) {
    const std::string_view cell = row.cells[0];
    const std::size_t digit = std::min(cell.find_first_not_of("+-.<>"), cell.size());
    const auto after = std::find_if_not(cell.begin() + digit, cell.end(), isDigit);
    // "3fa9" is a label, and "20°" is not: as signed bytes, those of other characters than ASCII are below 'A'.
    if ((after != cell.begin() + digit && (after == cell.end() || static_cast<signed char>(*after) < 'A')) ||
        isValue(cell)) {
        return LineStart::Number;
    }
    const bool prose = std::ranges::count(cell, ' ') >= 3 || cell.find(": ") != cell.npos || cell.ends_with(':') ||
                       (row.cells.size() == 1 && cell.find_first_of("=,;\t") != cell.npos);
    return prose ? LineStart::Prose : LineStart::Label;
}

bool TableShape::fits(const TableRow& row) const {
    bool found = false;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        if (const std::string& cell = row.cells[column]; hasNumbersIn(column) && !cell.empty()) {
            if (!isValue(cell) || (cell.ends_with('%') && kinds[column] != ColumnKind::Percent)) {
                return false;
            }
            found = true;
        }
    }
    return found && !isUnlike(row) && !row.cells[0].starts_with("# ");
}

bool TableShape::isNames(const TableRow& row) const {
    bool named = row.cells.size() >= width && 2 * row.filledCells() > width && row.numbers() == 0;
    for (std::size_t column = width > 1 ? 1 : 0; named && column < width; ++column) {
        named = !hasNumbersIn(column) || !isValue(row.cells[column]);
    }
    return named;
}

bool hasWantedName(const TableRow& row, const FileSource& source) {
    const std::string wanted = lowerCase(source.selection.entry.value_or(""));
    const std::uint64_t number = numberIn(wanted, '.').value_or(CellNumber{}).magnitude.value_or(0);
    return !wanted.empty() && (number == 0 || number > row.cells.size()) &&
           std::ranges::any_of(row.cells, [&](const std::string& cell) { return lowerCase(cell) == wanted; });
}

std::optional<char> markProvenBy(RowSpan rows) {
    const auto rulesOut = [&](char mark) {
        const auto needsOther = [&](const std::string& cell) { return !numberIn(cell, mark) && isNumber(cell); };
        return std::ranges::any_of(rows,
                                   [&](const TableRow& row) { return std::ranges::any_of(row.cells, needsOther); });
    };
    const bool point = rulesOut(',');
    return point != rulesOut('.') ? std::optional(point ? '.' : ',') : std::nullopt;
}

/// The right separator leaves whole numbers in the cells. A wrong one leaves digits among other letters.
TableSample sampleOf(const TableText& text, const FileSource& source) {
    const TableSample whole = sampleAt(text, RowSplitter::noSeparator, source);
    std::optional<TableSample> best;
    for (const char separator : {'\t', ';', '|', ',', RowSplitter::runsOfSpace}) {
        TableSample sample = sampleAt(text, separator, source);
        const TableSample& where = best && best->weight >= sample.weight ? *best : sample;
        if (sample.shape.width < 2 || (best && fitOf(sample, where) <= fitOf(*best, where))) {
            continue;
        }
        // Space is inside many cells too. It separates only where nothing else does, or between decimal commas.
        if (separator == RowSplitter::runsOfSpace) {
            const TableRow& last = sample.rows[sample.end - 1];
            const double fit = fitOf(sample, sample);
            const bool groupsThousands = fitOf(whole, sample) >= fit && sample.rows[0].cells.size() == 1;
            const bool betweenNumbers =
                fit == 1 && last.numbers() == last.cells.size() && !last.cells[0].ends_with(',');
            if (groupsThousands ||
                (best && !(betweenNumbers && (best->separator == ',' || fitOf(*best, sample) == 0)))) {
                continue;
            }
        }
        best = std::move(sample);
    }
    return !best || (best->separator == ',' && commasAreDecimal(whole, *best, source)) ? whole : *best;
}

} // namespace warptally
