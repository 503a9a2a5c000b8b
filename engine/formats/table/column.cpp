#include "engine/formats/table/column.h"

#include "engine/core/wording.h"
#include "engine/dataset/container.h"
#include "engine/formats/table/split.h"
#include "engine/formats/table/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace warptally {
namespace {

enum class CellFault { Text, DecimalMark, Other };

/// Reads a column twice: to learn its decimal mark and type, and then for its values.
class ColumnReader {
public:
    ColumnReader(std::string_view text, const TableLayout& layout, std::size_t column, const FileSource& source,
                 std::stop_token stop)
        : m_text(text), m_source(source), m_stop(std::move(stop)), m_layout(layout), m_column(column) {}

    std::unique_ptr<Dataset> read() {
        forEachCell([this](const std::string& cell, std::uint64_t line) { surveyCell(cell, line); }, &m_summary);
        const char mark = decimalMark();
        const Reading& reading = m_readings[mark == '.' ? 0 : 1];
        if (m_summary.endWithTotal() && m_count > 2 && reading.lastIsSum()) {
            m_totalLine = m_summary.lastLine();
            --m_count;
        }
        auto dataset = std::make_unique<MemoryDataset>(describe(reading.type()));
        std::byte* out = dataset->row(0);
        forEachCell([&](const std::string& cell, std::uint64_t line) {
            const std::uint64_t bits = bitsOf(cell, line, mark, reading.type());
            std::memcpy(out, &bits, sizeof bits);
            out += sizeof bits;
        });
        return dataset;
    }

private:
    struct Place {
        std::string cell;
        std::uint64_t line = 0;
    };

    /// What the column is with one of the decimal marks.
    struct Reading {
        std::optional<Place> failure;
        bool fitsSigned = true;
        bool fitsUnsigned = true;
        double last = 0;
        double sumBeforeLast = 0;

        /// A spreadsheet adds its cells before it rounds them.
        bool lastIsSum() const { return std::abs(sumBeforeLast - last) < 1e-3 * std::abs(last); }

        SampleType type() const {
            return fitsSigned ? SampleType::I64 : fitsUnsigned ? SampleType::U64 : SampleType::F64;
        }
    };

    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const {
        throw DecodeError(m_source.path, fmt::format("line {}: {}", line, problem));
    }

    [[noreturn]] void failAt(const Place& place, std::string_view problem, CellFault fault = CellFault::Other) const {
        EntryError error(m_source.path,
                         fmt::format("line {}: '{}' in column '{}' {}", place.line, printable(place.cell.substr(0, 60)),
                                     printable(m_layout.columns[m_column]), problem),
                         fault == CellFault::DecimalMark ? decimalMarks() : std::vector<Remedy>());
        error.holdsNoNumbers = fault == CellFault::Text;
        throw EntryError(error);
    }

    template <class Visit>
    void forEachCell(Visit visit, SummaryRows* summary = nullptr) {
        const std::size_t width = m_layout.columns.size();
        RowSplitter splitter(m_text, m_layout.separator);
        if (width == 1 && !m_layout.oneRowList) {
            splitter.keepQuotedEmptyRows();
        }
        m_shortRows = 0;
        m_struckRows = 0;
        for (TableRow row; splitter.next(row);) {
            throwIfStopped(m_stop);
            if (row.openQuote) {
                fail(row.line, "a quote opens here and never closes, so the table is damaged or cut short.");
            }
            if (m_layout.oneRowList) {
                row.cells.resize(row.cells.size() - (row.cells.back().empty() ? 1 : 0));
                for (const std::string& cell : row.cells) {
                    visit(cell, row.line);
                }
            } else if (row.line < m_layout.firstDataLine || row.line == m_totalLine) {
                continue;
            } else if (isRemark(row, m_layout)) {
                m_struckRows += row.cells.size() == width && row.numbers() != 0 ? 1 : 0;
            } else {
                requireShape(row);
                m_shortRows += m_column < row.cells.size() ? 0 : 1;
                row.cells.resize(width);
                visit(row.cells[m_column], row.line);
                if (summary != nullptr) {
                    summary->add(row);
                }
            }
        }
    }

    /// A cell too many shifts those after it, and so does one too few where space separates them.
    void requireShape(const TableRow& row) const {
        const std::size_t width = m_layout.columns.size();
        const auto surplus = row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(width, row.cells.size()));
        if (std::any_of(surplus, row.cells.end(), [](const std::string& cell) { return !cell.empty(); })) {
            fail(row.line,
                 fmt::format("it has {} where the table has {}. Put quotes around a cell that holds the separator.",
                             counted(row.cells.size(), "cell"), counted(width, "column")));
        }
        const bool lost =
            m_layout.separator == RowSplitter::runsOfSpace || (!row.hasLineEnd && m_column + 1 >= row.cells.size());
        if (row.cells.size() < width && lost) {
            fail(row.line, fmt::format("it has {} where the table has {}, so it is cut short.",
                                       counted(row.cells.size(), "cell"), counted(width, "column")));
        }
    }

    void surveyCell(const std::string& cell, std::uint64_t line) {
        ++m_count;
        std::optional<CellNumber> point = numberIn(cell, '.');
        const bool missing = !point && (cell.empty() || isMissing(cell));
        if (missing) {
            point = CellNumber{};
            if (!cell.empty() && m_missingCells++ == 0) {
                m_firstMissing = {cell, line};
            }
        }
        // Once a cell has ruled the comma out, nothing depends on what the others would be with it.
        const bool readsAlike = missing || (point && m_readings[1].failure) ||
                                std::ranges::none_of(cell, [](char letter) { return letter == '.' || letter == ','; });
        const std::array numbers{point, readsAlike ? point : numberIn(cell, ',')};
        if (!numbers[0] && !numbers[1]) {
            failAt({cell, line},
                   "is not a number that float64 holds. Correct it, empty the cell, or choose another column.",
                   CellFault::Text);
        }
        if (numbers[0] && numbers[1] && numbers[0]->value != numbers[1]->value && !std::isnan(point->value) &&
            !m_doubtful) {
            m_doubtful = {cell, line};
        }
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            Reading& reading = m_readings[i];
            const std::optional<CellNumber>& number = numbers[i];
            if (!number) {
                reading.failure = reading.failure ? reading.failure : Place{cell, line};
                continue;
            }
            reading.sumBeforeLast += std::exchange(reading.last, std::isnan(number->value) ? 0 : number->value);
            const bool negative = number->value < 0;
            reading.fitsUnsigned &= number->magnitude && !negative;
            reading.fitsSigned &= number->magnitude && *number->magnitude - (negative ? 1 : 0) < std::uint64_t{1} << 63;
        }
    }

    char decimalMark() const {
        const std::optional<Place>& notPoint = m_readings[0].failure;
        const std::optional<Place>& notComma = m_readings[1].failure;
        if (m_source.decimal != DecimalMark::AsTableSuggests) {
            const bool point = m_source.decimal == DecimalMark::Point;
            if (const std::optional<Place>& failure = point ? notPoint : notComma) {
                failAt(*failure, "is not a number with the decimal mark that was given.", CellFault::DecimalMark);
            }
            return point ? '.' : ',';
        }
        if (notPoint && notComma) {
            failAt(notPoint->line > notComma->line ? *notPoint : *notComma,
                   fmt::format("has another decimal mark than line {}. Use one throughout.",
                               std::min(notPoint->line, notComma->line)));
        }
        if (notPoint || notComma || !m_doubtful) {
            return notPoint ? ',' : '.';
        }
        if (m_layout.provenMark) {
            return *m_layout.provenMark;
        }
        // Semicolons separate cells where the comma is the decimal mark, and there a point may group thousands.
        if (m_layout.separator == ';' || m_doubtful->cell.find(',') != std::string::npos) {
            failAt(*m_doubtful, "may have a decimal mark or a mark for thousands.", CellFault::DecimalMark);
        }
        return '.';
    }

    std::uint64_t bitsOf(const std::string& cell, std::uint64_t line, char mark, SampleType type) const {
        const CellNumber number = numberIn(cell, mark).value_or(CellNumber{std::nan("")});
        const std::uint64_t magnitude = number.magnitude.value_or(0);
        if (type != SampleType::F64) {
            return number.value < 0 ? 0 - magnitude : magnitude;
        }
        if (number.rounded) {
            failAt({cell, line},
                   number.magnitude
                       ? "would be rounded, because other cells make the column float64."
                       : "has more than 64 bits, and would be rounded. Write it with an exponent to allow that.");
        }
        return std::bit_cast<std::uint64_t>(number.value);
    }

    DatasetInfo describe(SampleType type) const {
        const std::string& name = m_layout.columns[m_column];
        const bool unnamed = name == std::to_string(m_column + 1) || name == "value";
        DatasetInfo info{
            m_source.path, "table", type, {unnamed ? ChannelRole::Unnamed : Channel(printable(name))}, m_count};
        info.notices = m_layout.notices;
        if (m_shortRows != 0) {
            info.notices.emplace_back(
                fmt::format("Counted as NaN, for ending before this column: {}.", counted(m_shortRows, "row")));
        }
        if (m_struckRows != 0) {
            info.notices.emplace_back(
                fmt::format("Not counted, for starting with #: {}.", counted(m_struckRows, "row")));
        }
        if (m_missingCells != 0) {
            info.notices.emplace_back(
                fmt::format("Counted as NaN, for being marked as missing: {}, from '{}' on line {}.",
                            counted(m_missingCells, "cell"), m_firstMissing.cell, m_firstMissing.line));
        }
        for (std::string& notice : m_summary.notices(m_totalLine != 0)) {
            info.notices.emplace_back(std::move(notice));
        }
        return info;
    }

    std::string_view m_text;
    const FileSource& m_source;
    std::stop_token m_stop;
    const TableLayout& m_layout;
    std::size_t m_column;
    std::array<Reading, 2> m_readings; ///< With a point, and with a comma.
    std::optional<Place> m_doubtful;   ///< The first cell that is another number with each.
    SummaryRows m_summary;
    Place m_firstMissing;
    std::uint64_t m_missingCells = 0;
    std::uint64_t m_totalLine = 0; ///< Zero where every row is counted.
    std::uint64_t m_count = 0;
    std::uint64_t m_shortRows = 0;
    std::uint64_t m_struckRows = 0; ///< Remarks that would pass for data.
};

} // namespace

std::unique_ptr<Dataset> readColumn(std::string_view text, const TableLayout& layout, std::size_t column,
                                    const FileSource& source, const std::stop_token& stop) {
    return ColumnReader(text, layout, column, source, stop).read();
}

} // namespace warptally
