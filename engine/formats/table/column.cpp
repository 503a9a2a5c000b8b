// The numbers in one column of a table.
#include "engine/core/wording.h"
#include "engine/dataset/container.h"
#include "engine/formats/table/column_values.h"
#include "engine/formats/table/plain_rows.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <utility>

namespace warptally {
namespace {

/// A cell shows that the column has the other decimal mark.
struct OtherMark : std::exception {};

/// Reads a column with one decimal mark.
class ColumnReader final : RowVisitor {
public:
    ColumnReader(const TableLayout& layout, std::size_t column, const FileSource& source, char mark)
        : m_layout(layout), m_column(column), m_source(source), m_mark(mark) {}

    std::unique_ptr<Dataset> read(const TableText& text, const std::stop_token& stop) {
        m_textBytes = text.size();
        const TakenRows rows = visitRows(text, m_layout, m_source, stop, *this);
        requireOneReading();
        DatasetInfo info = describe(m_values.size() - (rows.withoutLast ? 1 : 0));
        info.lines = rows.lines;
        info.notices = m_layout.notices;
        info.notices.insert(info.notices.end(), rows.notices.begin(), rows.notices.end());
        for (const auto& [cells, what] : {std::pair(m_short, "as NaN, for a row that ends before this column"),
                                          {m_missing, "as NaN, for being marked as missing"},
                                          {m_percent, "without the per cent sign, so that 12% is 12"}}) {
            if (cells.count != 0) {
                info.notices.emplace_back(fmt::format("Counted {}: {}, from '{}' on line {}.", what,
                                                      counted(cells.count, "cell"), printable(cells.first),
                                                      cells.line));
            }
        }
        return openColumnValues(std::move(info), std::move(m_values));
    }

private:
    DatasetInfo describe(std::uint64_t count) const {
        const std::string& name = m_layout.columns[m_column];
        const bool unnamed = name == std::to_string(m_column + 1) || name == "value";
        return {m_source.path, "table", type(), {unnamed ? ChannelRole::Unnamed : Channel(printable(name))}, count};
    }

    std::optional<PlainCells> plainCells() const override {
        const auto fractions = m_proof.count != 0      ? PlainCells::Any
                               : m_doubtful.count != 0 ? PlainCells::ThreeDigits
                                                       : PlainCells::None;
        const PlainCells cells{m_column,       m_mark, type() == SampleType::F64, fractions, m_rounded.count != 0,
                               m_missing.first};
        return type() == SampleType::U64 ? std::nullopt : std::optional(cells);
    }

    void addPlain(const PlainStretch& rows) override {
        m_values.bits.append(std::as_bytes(std::span(rows.values)));
        m_values.integers += type() == SampleType::F64 ? 0 : rows.values.size();
        m_fitsUnsigned &= !rows.hasNegative;
        m_missing.count += rows.missing;
        m_source.glimpses.offer(static_cast<double>(rows.offset) / static_cast<double>(m_textBytes), [this] {
            auto beginning =
                std::make_unique<MemoryDataset>(describe(std::min<std::uint64_t>(m_values.size(), 1 << 21)));
            beginning->mutableInfo().content = Content::Table;
            m_values.read(0, beginning->info().pixels, type(), beginning->row(0));
            return beginning;
        });
    }

    /// The cells of some kind, and the first of them.
    struct Cells {
        std::string first;
        std::uint64_t line = 0;
        std::uint64_t count = 0;

        void addIf(bool is, const std::string& cell, std::uint64_t at) {
            if (is && count++ == 0) {
                std::tie(first, line) = std::tie(cell, at);
            }
        }
    };

    EntryError errorAt(const Cells& cell, std::string_view problem, std::vector<Remedy> remedies = {}) const {
        return {m_source.path,
                fmt::format("line {}: '{}' in column '{}' {}", cell.line, printable(cell.first.substr(0, 60)),
                            printable(m_layout.columns[m_column]), problem),
                std::move(remedies)};
    }

    /// A cell too many shifts those after it, and so does one too few where space separates them.
    void requireShape(const TableRow& row) const {
        const std::size_t cells = row.cells.size();
        const std::size_t width = m_layout.columns.size();
        const bool lost = m_layout.separator == RowSplitter::runsOfSpace || (!row.hasLineEnd && m_column + 1 >= cells);
        const bool surplus = cells > width && !m_layout.oneRowList &&
                             !std::ranges::all_of(std::span(row.cells).subspan(width), &std::string::empty);
        if (row.openQuote || surplus || (lost && cells < std::min(width, m_layout.shape.width))) {
            const std::string count =
                fmt::format("it has {} where the table has {}", counted(cells, "cell"), counted(width, "column"));
            const std::string problem =
                row.openQuote ? "a quote opens here and never closes, so the table is damaged or cut short."
                              : count + (surplus ? ". Put quotes around a cell that holds the separator."
                                                 : ", so it is cut short.");
            throw DecodeError(m_source.path, fmt::format("line {}: {}", row.line, problem));
        }
    }

    double addRow(const TableRow& row) override {
        requireShape(row);
        const std::size_t cells = row.cells.size();
        m_short.addIf(m_column >= cells, row.cells.back(), row.line);
        CellNumber number;
        for (std::size_t at = m_column;
             at < (m_layout.oneRowList ? cells - (row.cells.back().empty() ? 1 : 0) : m_column + 1); ++at) {
            number = at < cells && !row.cells[at].empty() ? numberOf(row.cells[at], row) : CellNumber{std::nan("")};
            addValue(number);
        }
        return std::isnan(number.value) ? 0 : number.value;
    }

    CellNumber numberOf(const std::string& cell, const TableRow& row) {
        const std::optional<CellNumber> number = numberIn(cell, m_mark);
        if (number && (!number->percent || m_layout.shape.kinds[m_column] == ColumnKind::Percent)) {
            if (m_proof.count == 0 && cell.find_first_of(".,") != std::string::npos) {
                const std::optional<CellNumber> other = numberIn(cell, m_mark == '.' ? ',' : '.');
                (other ? m_doubtful : m_proof).addIf(!other || other->value != number->value, cell, row.line);
            }
            m_rounded.addIf(number->rounded, cell, row.line);
            m_percent.addIf(number->percent, cell, row.line);
            return *number;
        }
        if (isMissing(cell)) {
            m_missing.addIf(true, cell, row.line);
            return {std::nan("")};
        }
        if (number || !isNumber(cell)) {
            EntryError error = errorAt(
                {cell, row.line},
                number ? "has a per cent sign, which most of the column lacks. Write all in one way."
                : row.numbers() == 0
                    ? "is not a number, nor is any cell of its row. It is damaged, or starts notes or a second block."
                    : "is not a number that float64 holds. Correct it, empty the cell, or choose another column.");
            error.holdsNoNumbers = true;
            throw EntryError(error);
        }
        if (m_source.decimal != DecimalMark::AsTableSuggests) {
            throw errorAt({cell, row.line}, "is not a number with the decimal mark that was given.", decimalMarks());
        }
        if (m_proof.count != 0) {
            throw errorAt({cell, row.line},
                          fmt::format("has another decimal mark than line {}. Use one throughout.", m_proof.line));
        }
        throw OtherMark();
    }

    SampleType type() const {
        return m_fitsSigned ? SampleType::I64 : m_fitsUnsigned ? SampleType::U64 : SampleType::F64;
    }

    void addValue(const CellNumber& number) {
        const bool negative = number.value < 0;
        const std::uint64_t magnitude = number.magnitude.value_or(0);
        m_fitsUnsigned &= number.magnitude && !negative;
        m_fitsSigned &= number.magnitude && magnitude - (negative ? 1 : 0) < std::uint64_t{1} << 63;
        if (type() != SampleType::F64) {
            ++m_values.integers;
            m_values.integersAreSigned = m_fitsSigned;
        }
        const std::uint64_t bits = type() == SampleType::F64 ? std::bit_cast<std::uint64_t>(number.value)
                                   : negative                ? 0 - magnitude
                                                             : magnitude;
        m_values.bits.append(std::as_bytes(std::span(&bits, 1)));
    }

    void requireOneReading() const {
        const bool markIsKnown =
            m_source.decimal != DecimalMark::AsTableSuggests || m_proof.count != 0 || m_layout.provenMark;
        // Semicolons separate cells where the comma is the decimal mark, and there a point may group thousands.
        if (!markIsKnown && m_doubtful.count != 0 &&
            (m_layout.separator == ';' || m_doubtful.first.find(',') != std::string::npos)) {
            throw errorAt(m_doubtful, "may have a decimal mark or a mark for thousands.", decimalMarks());
        }
        if (type() == SampleType::F64 && m_rounded.count != 0) {
            throw errorAt(m_rounded, "would be rounded, as the column is float64. Write an exponent to allow that.");
        }
    }

    const TableLayout& m_layout;
    std::size_t m_column;
    const FileSource& m_source;
    char m_mark;
    std::uint64_t m_textBytes = 0;
    ColumnValues m_values;
    bool m_fitsSigned = true;
    bool m_fitsUnsigned = true;
    Cells m_proof;    ///< No numbers with the other mark.
    Cells m_doubtful; ///< Other numbers with the other mark.
    Cells m_rounded;
    Cells m_percent;
    Cells m_missing;
    Cells m_short;
};

} // namespace

std::unique_ptr<Dataset> readColumn(const TableText& text, const TableLayout& layout, std::size_t column,
                                    const FileSource& source, const std::stop_token& stop) {
    const bool comma = source.decimal == DecimalMark::AsTableSuggests ? layout.provenMark == ','
                                                                      : source.decimal == DecimalMark::Comma;
    try {
        return ColumnReader(layout, column, source, comma ? ',' : '.').read(text, stop);
    } catch (const OtherMark&) { // Its cell proves that mark, so the second reading throws none.
        return ColumnReader(layout, column, source, comma ? '.' : ',').read(text, stop);
    }
}

} // namespace warptally
