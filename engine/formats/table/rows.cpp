// Where the data ends: at notes, at a total, or with the text.
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/formats/table/plain_rows.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace warptally {
namespace {

/// "Std. Dev." and "Mean (n = 5):" are reduced to their letters before the bracket.
std::string rowName(std::string_view cell) {
    std::string word = cell < "A" ? "" : lowerCase(std::string(cell.substr(0, cell.find('('))));
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '.' || letter == '_' || letter == ':'; });
    return word.starts_with("total") || word == "grandtotal" || word == "sum" ? "total" : word;
}

/// Whether it starts with #, or is a Markdown fence.
bool isRemark(const TableRow& row, const TableLayout& layout) {
    const std::string_view first = row.cells[0];
    if (!first.starts_with('#')) {
        return first.starts_with("```") && row.filledCells() == 1;
    }
    // In a column of numbers, the sign can only strike a row out. Elsewhere it may start a name, as in "# of wells".
    const bool apart = first == "#" || first.starts_with("# ");
    return layout.shape.hasNumbersIn(0) ? apart || isNumber(first.substr(1))
                                        : apart && (row.cells.size() != layout.columns.size() || row.numbers() == 0);
}

/// Whether it has the data's width and numbers. Its first cell may be a label, as X is among chromosomes.
bool isLikeData(const TableRow& row, TableShape shape) {
    shape.opening = std::max(shape.opening, LineStart::Label);
    shape.kinds[0] = shape.width > 1 && openingOf(row) != LineStart::Number ? ColumnKind::Text : shape.kinds[0];
    return row.cells.size() == shape.width && shape.fits(row);
}

/// A damaged or cut row still starts like the data, or follows it at once and in its width. Notes differ in two ways.
bool startsNotes(const TableRow& row, const TableShape& shape) {
    const bool otherWidth = row.cells.size() != shape.width;
    const bool hasValues = row.numbers() != 0 && !(otherWidth && shape.isUnlike(row));
    const bool goesOn = isDigit(row.cells[0][0]) || hasValues || (!otherWidth && !row.cells.back().empty());
    if ((!row.afterGap && goesOn) || isLikeData(row, shape) || (namesStatistic(row.cells[0]) && row.numbers() != 0)) {
        return false;
    }
    return shape.isUnlike(row) ||
           (row.afterGap && otherWidth && (row.numbers() == 0 || openingOf(row) != LineStart::Number));
}

/// The line where data goes on, from `row`: one of the data's shape, or the first of two that start with a number, or
/// of more labelled ones than settings come to.
std::uint64_t nextDataLine(TableRow row, RowSplitter below, const TableLayout& layout, const std::stop_token& stop) {
    for (std::uint64_t start = row.line, weight = 0; !row.openQuote; throwIfStopped(stop)) {
        const bool numeric = openingOf(row) == LineStart::Number && row.cells[0].find(' ') == std::string::npos;
        start = weight == 0 ? row.line : start;
        weight = numeric ? weight + 50 : isLikeData(row, layout.shape) ? weight + 1 : 0;
        if (weight >= 100 || (layout.shape.fits(row) && row.cells.size() >= layout.shape.width &&
                              !isRemark(row, layout) && !namesStatistic(row.cells[0]))) {
            return weight >= 100 ? start : row.line;
        }
        if (!below.next(row)) {
            return 0;
        }
    }
    return row.line;
}

Remedy linesRemedy(std::optional<std::uint64_t> first, std::optional<std::uint64_t> last) {
    return {Option::Lines, (first ? std::to_string(*first) : "") + ":" + (last ? std::to_string(*last) : "")};
}

} // namespace

bool namesStatistic(std::string_view cell) {
    // This is asked of every row, and three letters rule out most.
    const auto isLetter = [](char letter) { return (letter | 32) >= 'a' && (letter | 32) <= 'z'; };
    if (cell.size() >= 3 && std::ranges::all_of(cell.substr(0, 3), isLetter)) {
        constexpr std::string_view starts = "ave avg geo gra max mea med min sem sta std sum tot var";
        const std::array start{static_cast<char>(cell[0] | 32), static_cast<char>(cell[1] | 32),
                               static_cast<char>(cell[2] | 32)};
        if (starts.find(start.data(), 0, start.size()) == starts.npos) {
            return false;
        }
    }
    return isAmong(rowName(cell), "|average|avg|geomean|max|maximum|mean|median|min|minimum|sd|sem|standarddeviation|"
                                  "standarderror|std|stddev|stderr|stdev|total|variance|");
}

TakenRows visitRows(const TableText& text, const TableLayout& layout, const FileSource& source,
                    const std::stop_token& stop, RowVisitor& visitor) {
    RowSplitter splitter(text, layout.separator, layout.columns.size() == 1 && !layout.oneRowList);
    splitter.select(layout.firstLine, source.lines.last.value_or(endOfText));
    TakenRows taken{{layout.headerLine}};
    const auto linesUpTo = [&](auto last) { return linesRemedy(source.lines.first, last); };
    const auto linesFrom = [&](auto first) { return linesRemedy(first, source.lines.last); };
    std::vector<Diagnostic>& notices = taken.notices;
    std::optional<std::uint64_t> beforeLast; // These three are the lines that the data would end on without them.
    std::optional<std::uint64_t> beforeSummary;
    std::optional<std::uint64_t> beforeGap;
    std::uint64_t goesOnAt = 0;   // Data was seen on that line, so that none is looked ahead at twice.
    std::uint64_t struckRows = 0; // Remarks that would pass for data.
    double sum = 0;
    double last = 0;
    PlainRows plain(text, layout);
    const auto takePlainRows = [&](const PlainCells& cells) {
        while (const std::optional<PlainStretch> rows = plain.take(splitter.offset(), cells)) {
            if (splitter.line() + rows->values.size() - 1 > source.lines.last.value_or(endOfText)) {
                return;
            }
            throwIfStopped(stop);
            visitor.addPlain(*rows);
            splitter.skip(rows->bytes, rows->values.size());
            sum += std::exchange(last, 0) + rows->sum;
            taken.withoutLast = false;
            beforeLast = rows->values.size() == 1 ? taken.lines.last : splitter.line() - 2;
            taken.lines.last = splitter.line() - 1;
        }
    };
    for (TableRow row; splitter.next(row); throwIfStopped(stop)) {
        if (!row.openQuote && isRemark(row, layout)) {
            struckRows += row.cells.size() == layout.columns.size() && row.numbers() != 0 ? 1 : 0;
            continue;
        }
        if (!row.openQuote && taken.lines.first && !source.lines.last && startsNotes(row, layout.shape)) {
            goesOnAt = goesOnAt > row.line ? goesOnAt : nextDataLine(row, splitter, layout, stop);
            if (goesOnAt == 0) {
                notices.emplace_back(fmt::format("Line {} and those below are skipped as notes.", row.line));
                break;
            }
            if (row.afterGap) { // Without the gap, it is a bad row inside the data.
                throw DecodeError(source.path,
                                  fmt::format("line {}: the data ends, and a second block follows.", row.line),
                                  {linesUpTo(taken.lines.last), linesFrom(goesOnAt)});
            }
        }
        try {
            sum += std::exchange(last, visitor.addRow(row));
        } catch (DecodeError& error) { // A bad row at either end of a block can be left out.
            std::vector<Remedy>& remedies = error.diagnostic.remedies;
            if (const bool ends = (row.afterGap && beforeLast) || !splitter.next(row); ends == bool(taken.lines.last)) {
                remedies.insert(remedies.begin(), ends ? linesUpTo(taken.lines.last) : linesFrom(row.line));
            }
            throw;
        }
        // A spreadsheet adds its cells before it rounds them.
        taken.withoutLast = std::abs(sum - last) < 1e-3 * std::abs(last) && beforeLast && !source.lines.last &&
                            rowName(row.cells[0]) == "total";
        // ImageJ numbers the rows of its summary too, and names them in the second column.
        if (namesStatistic(row.cells[0]) || (row.cells.size() > 1 && namesStatistic(row.cells[1]))) {
            beforeSummary = beforeSummary ? beforeSummary : taken.lines.last;
        } else if (!beforeSummary || !isAmong(row.cells[0], "|25%|50%|75%|count|cv|iqr|mode|n|range|rsd|se|var|")) {
            beforeSummary.reset();
            beforeGap = !beforeGap && row.afterGap && beforeLast && !source.lines.last ? taken.lines.last : beforeGap;
        }
        taken.lines.first = taken.lines.first.value_or(row.line);
        beforeLast = std::exchange(taken.lines.last, row.lastLine);
        if (const std::optional<PlainCells> cells = beforeSummary ? std::nullopt : visitor.plainCells()) {
            takePlainRows(*cells);
        }
    }
    if (struckRows != 0) {
        notices.emplace_back(fmt::format("Not counted, for starting with #: {}.", counted(struckRows, "row")));
    }
    if (taken.withoutLast) {
        notices.emplace_back(
            fmt::format("Line {} is the total of the others, and not counted.", taken.lines.last.value_or(0)));
        taken.lines.last = beforeLast;
    }
    for (const auto& [line, what] :
         {std::pair(beforeGap, "may be a second block"), {beforeSummary, "looks like a summary"}}) {
        if (line && line != taken.lines.last) {
            notices.emplace_back(fmt::format("What follows line {} {}, and is counted too.", *line, what)).remedies = {
                linesUpTo(line)};
        }
    }
    return taken;
}

} // namespace warptally
