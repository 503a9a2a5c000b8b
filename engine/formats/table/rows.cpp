#include "engine/formats/table/rows.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace warptally {
namespace {

/// `Perhaps` is for names such as "N" and "SE", which mean a statistic only beside another.
enum class RowName { Other, Perhaps, Statistic, Total };

RowName rowNameOf(std::string_view cell) {
    // "Std. Dev." and "Mean (n = 5):" are reduced to their letters before the bracket.
    std::string word = lowerCase(std::string(cell.substr(0, cell.find('('))));
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '.' || letter == '_' || letter == ':'; });
    constexpr auto statistics = "|average|avg|geomean|max|maximum|mean|median|min|minimum|sd|sem|standarddeviation|"
                                "standarderror|std|stddev|stderr|stdev|variance|";
    return word.starts_with("total") || word == "grandtotal" || word == "sum"    ? RowName::Total
           : isAmong(word, statistics)                                           ? RowName::Statistic
           : isAmong(word, "|25%|50%|75%|count|cv|iqr|mode|n|range|rsd|se|var|") ? RowName::Perhaps
                                                                                 : RowName::Other;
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

/// A damaged or cut row still starts like the data, or follows it at once and in its width. Notes differ in two ways.
bool startsNotes(const TableRow& row, const TableShape& shape) {
    const bool otherWidth = row.cells.size() != shape.width;
    if ((!row.afterGap && isDigit(row.cells[0][0])) ||
        (!otherWidth && ((!row.afterGap && !row.cells.back().empty()) || shape.fits(row))) ||
        (rowNameOf(row.cells[0]) >= RowName::Statistic && row.numbers() != 0)) {
        return false;
    }
    return shape.isUnlike(row)
               ? row.afterGap || row.cells.size() < shape.width || row.numbers() == 0
               : row.afterGap && otherWidth && (row.numbers() == 0 || openingOf(row) != Opening::Number);
}

/// The line where data goes on below `row`, in the same shape or another. Zero where only notes follow.
std::uint64_t secondBlock(TableRow row, RowSplitter below, const TableLayout& layout, const std::stop_token& stop) {
    std::uint64_t runLine = 0;
    int signs = 0; // Two rows that start with a number make a table, and so do three others with several numbers.
    do {
        throwIfStopped(stop);
        const bool skipped = isRemark(row, layout) || rowNameOf(row.cells[0]) != RowName::Other;
        const bool numeric = openingOf(row) == Opening::Number && row.cells[0].find(' ') == std::string::npos;
        runLine = signs == 0 ? row.line : runLine;
        signs = skipped ? 0 : numeric ? signs + 3 : row.numbers() > 1 ? signs + 2 : 0;
        if (signs >= 6 || row.openQuote ||
            (!skipped && layout.shape.fits(row) && row.cells.size() >= layout.shape.width)) {
            return signs >= 6 ? runLine : row.line;
        }
    } while (below.next(row));
    return 0;
}

/// Goes through the rows once, and keeps the last few, which may be a summary of the others.
class RowReader {
public:
    RowReader(const TableLayout& layout, const FileSource& source) : m_layout(layout), m_source(source) {}

    TakenRows read(RowSplitter splitter, const std::stop_token& stop,
                   const std::function<double(const TableRow&)>& visit) {
        std::uint64_t struckRows = 0; // Remarks that would pass for data.
        double sum = 0;
        double last = 0;
        for (; splitter.next(above(0)); throwIfStopped(stop)) {
            const TableRow& row = above(0);
            if (!row.openQuote && isRemark(row, m_layout)) {
                struckRows += row.cells.size() == m_layout.columns.size() && row.numbers() != 0 ? 1 : 0;
                continue;
            }
            if (!row.openQuote && m_rows != 0 && !m_source.lines.last && endsData(row, splitter, stop)) {
                break;
            }
            try {
                const double value = visit(row);
                sum += std::exchange(last, std::isnan(value) ? 0 : value);
            } catch (DecodeError& error) {
                offerLines(error.diagnostic.remedies, row, splitter);
                throw;
            }
            take(row);
        }
        if (struckRows != 0) {
            tell(fmt::format("Not counted, for starting with #: {}.", counted(struckRows, "row")));
        }
        // A spreadsheet adds its cells before it rounds them.
        return result(m_rows > 2 && std::abs(sum - last) < 1e-3 * std::abs(last));
    }

private:
    /// 0 is the row that is being read, and 1 the last that was taken.
    TableRow& above(std::size_t steps) { return m_recent.at((m_rows - steps) % m_recent.size()); }
    void tell(std::string text, std::vector<Remedy> ways = {}) {
        m_notices.emplace_back(std::move(text)).remedies = std::move(ways);
    }

    /// To count the lines from the first to `upTo`, or those from `from`. Zero leaves one out.
    std::vector<Remedy> lines(std::uint64_t upTo, std::uint64_t from) const {
        const std::string last = m_source.lines.last ? std::to_string(m_source.lines.last.value_or(0)) : "";
        std::vector<Remedy> ways(upTo != 0 ? 1 : 0, {Option::Lines, fmt::format("{}:{}", m_firstLine, upTo)});
        ways.insert(ways.end(), from != 0 ? 1 : 0, {Option::Lines, fmt::format("{}:{}", from, last)});
        return ways;
    }

    /// Not for a bad cell inside the data, which no choice of lines mends.
    void offerLines(std::vector<Remedy>& remedies, const TableRow& row, RowSplitter splitter) {
        TableRow below;
        const bool isLast = !splitter.next(below);
        if (remedies.size() == 1 &&
            (m_rows == 0 || isLast || row.afterGap || row.numbers() == 0 || row.line < m_layout.runLine)) {
            const std::vector<Remedy> ways =
                lines(above(1).lastLine, isLast ? 0 : std::max(below.line, m_layout.runLine));
            remedies.insert(remedies.begin(), ways.begin(), ways.end());
        }
    }

    /// A row that is like notes, with data below it and no empty line above, is a bad row of the data.
    bool endsData(const TableRow& row, const RowSplitter& below, const std::stop_token& stop) {
        if (!startsNotes(row, m_layout.shape)) {
            return false;
        }
        m_goesOnAt = m_goesOnAt > row.line ? m_goesOnAt : secondBlock(row, below, m_layout, stop);
        const std::string start = printable(row.cells[0].substr(0, 60));
        if (m_goesOnAt == 0) {
            tell(fmt::format("Line {} ('{}') and those below are taken as notes, and not counted.", row.line, start));
        } else if (row.afterGap) {
            throw DecodeError(m_source.path,
                              fmt::format("line {}: '{}' ends the data, but a second block starts on line {}.",
                                          row.line, start, m_goesOnAt),
                              lines(above(1).lastLine, m_goesOnAt));
        }
        return m_goesOnAt == 0;
    }

    void take(const TableRow& row) {
        const TableRow& before = m_rows != 0 ? above(1) : row;
        const bool startsOtherwise = (row.cells[0][0] > '9') != (before.cells[0][0] > '9') &&
                                     (openingOf(row) == Opening::Number) != (openingOf(before) == Opening::Number);
        if ((row.line > before.lastLine + 1 || startsOtherwise) && m_seams++ == 0) {
            m_seam = {before.lastLine, row.line};
        }
        m_firstLine = m_rows++ == 0 ? row.line : m_firstLine;
    }

    TakenRows result(bool lastIsSum) {
        const bool withoutLast = lastIsSum && !m_source.lines.last && rowNameOf(above(1).cells[0]) == RowName::Total;
        const std::size_t end = withoutLast ? 2 : 1;
        std::size_t other = 1; // The last row that is not named like a statistic.
        bool isSummary = false;
        for (; other < std::min(m_rows, m_recent.size() - 1); ++other) {
            // ImageJ numbers the rows of its summary too, and names them in the second column.
            const std::vector<std::string>& cells = above(other).cells;
            const RowName name = std::max(rowNameOf(cells[0]), rowNameOf(cells[cells.size() > 1 ? 1 : 0]));
            if (name == RowName::Other) {
                break;
            }
            isSummary |= name != RowName::Perhaps && other >= end;
        }
        // Where there are many, they are how the table is written.
        if (m_seams != 0 && 3 * m_seams <= m_rows && m_seam.second <= above(other).line && !m_source.lines.last) {
            tell(fmt::format("Line {} is set apart, and may start a second block. All lines are counted.",
                             m_seam.second),
                 lines(m_seam.first, m_seam.second));
        }
        const std::uint64_t last = above(end).lastLine;
        if (const std::uint64_t line = above(other - 1).line; isSummary) {
            const std::string which =
                line == last ? fmt::format("Line {} looks", line) : fmt::format("Lines {} to {} look", line, last);
            tell(which + " like a summary of the others. All lines are counted.", lines(above(other).lastLine, 0));
        }
        if (withoutLast) {
            tell(fmt::format("Line {} is the total of the others, and not counted.", above(1).line));
        }
        return {{m_layout.headerLine, m_firstLine, last}, std::move(m_notices), withoutLast};
    }

    const TableLayout& m_layout;
    const FileSource& m_source;
    std::array<TableRow, 32> m_recent;
    std::size_t m_rows = 0;
    std::uint64_t m_firstLine = 0;
    std::uint64_t m_goesOnAt = 0; ///< Data was seen on that line, so that none is looked ahead at twice.
    std::uint64_t m_seams = 0;    ///< Rows that a line between, or another way to start, sets apart from the one above.
    std::pair<std::uint64_t, std::uint64_t> m_seam; ///< The lines of data on both sides of the first.
    std::vector<Diagnostic> m_notices;
};

} // namespace

TakenRows visitRows(std::string_view text, const TableLayout& layout, const FileSource& source,
                    const std::stop_token& stop, const std::function<double(const TableRow&)>& visit) {
    RowSplitter splitter(text, layout.separator);
    splitter.select(layout.firstLine, source.lines.last.value_or(endOfText));
    splitter.keepQuotedEmptyRows(layout.columns.size() == 1 && !layout.oneRowList);
    return RowReader(layout, source).read(splitter, stop, visit);
}

} // namespace warptally
