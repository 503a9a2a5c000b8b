#include "engine/formats/table/plain_rows.h"

#include "engine/core/parallel.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace warptally {
namespace {

constexpr std::uint64_t textPieceBytes = 256 << 10;
/// A piece has the lines that start in it. One that goes on further than this is not plain.
constexpr std::uint64_t overhang = 16 << 10;

/// Its text ends with a line end, so no scan needs another bound.
class PieceReader {
public:
    PieceReader(const TableLayout& layout, const PlainCells& cells) : m_layout(layout), m_cells(cells) {
        for (const char letter : {'\n', '\r', layout.separator, isSpaced() ? '\t' : '\n'}) {
            m_endsCell.at(static_cast<unsigned char>(letter)) = true;
        }
    }

    /// Reads the lines that start before `limit`. `text` starts with one, at `offset`.
    std::vector<PlainStretch> read(std::string_view text, std::size_t limit, std::uint64_t offset) {
        std::vector<PlainStretch> stretches(1);
        m_end = text.data() + text.size();
        for (std::size_t start = 0; start < std::min(limit, text.size());) {
            PlainStretch& stretch = stretches.back();
            m_at = text.data() + start;
            const bool isPlain = readRow(stretch);
            m_at = isPlain ? m_at : std::find_if(text.data() + start, m_end, endsLine);
            const std::size_t next =
                m_at - text.data() + (m_at[0] == '\r' && m_at + 1 != m_end && m_at[1] == '\n' ? 2 : 1);
            if (isPlain) {
                stretch.offset = stretch.bytes == 0 ? offset + start : stretch.offset;
                stretch.bytes += next - start;
            } else if (stretch.bytes != 0) {
                stretches.emplace_back();
            }
            start = next;
        }
        stretches.resize(stretches.size() - (stretches.back().bytes == 0 ? 1 : 0));
        return stretches;
    }

private:
    bool isSpaced() const { return m_layout.separator == RowSplitter::runsOfSpace; }
    bool isPadding(char letter) const { return letter == ' ' || (letter == '\t' && m_layout.separator != '\t'); }

    void skipPadding() {
        while (isPadding(*m_at)) {
            ++m_at;
        }
    }

    /// Eight bytes at a time, because a loop over letters mostly guesses wrongly where it ends.
    const char* endOfCell(const char* at) const {
        constexpr std::uint64_t each = 0x0101010101010101;
        for (; std::endian::native == std::endian::little && m_end - at >= 8; at += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, at, sizeof word);
            const std::uint64_t others = word ^ each * static_cast<unsigned char>(m_layout.separator);
            // The lowest mark is on the first separator or control character.
            if (const std::uint64_t marks = (((others - each) & ~others) | ((word - each * 14) & ~word)) & each * 0x80;
                marks != 0) {
                at += std::countr_zero(marks) / 8;
                break;
            }
        }
        while (!m_endsCell[static_cast<unsigned char>(*at)]) {
            ++at;
        }
        return at;
    }

    /// Nothing for a cell with a quote or a line end inside its quotes, or with anything after them.
    std::optional<std::string_view> readCell() {
        skipPadding();
        const bool isQuoted = *m_at == '"';
        const char* const begin = m_at + (isQuoted ? 1 : 0);
        const char* end = begin;
        if (isQuoted) {
            end = std::find_if(begin, m_end, [](char letter) { return letter == '"' || endsLine(letter); });
            if (*end != '"' || !m_endsCell[static_cast<unsigned char>(end[1])]) {
                return std::nullopt;
            }
        } else {
            end = endOfCell(begin);
        }
        m_at = end + (isQuoted ? 1 : 0);
        if (isSpaced()) {
            skipPadding();
        }
        while (end != begin && end[-1] == ' ') {
            --end;
        }
        return std::string_view(begin, end);
    }

    /// Whether the rules for remarks and summaries pass it by, as one of a row's first two cells.
    static bool isHarmless(std::string_view cell) {
        if (cell.empty() || isDigit(cell[0]) || cell[0] == '-') {
            return true;
        }
        // Blanks that are not spaces are left for RowSplitter to take off.
        const bool mayHaveBlank = std::string_view(" \t\xc2\xe2").find(cell[0]) != cell.npos ||
                                  std::string_view("\t\xa0\xaf").find(cell.back()) != cell.npos;
        return cell[0] != '#' && cell[0] != '`' && !mayHaveBlank && !namesStatistic(cell);
    }

    bool readRow(PlainStretch& stretch) {
        const std::size_t width = m_layout.columns.size();
        std::string_view wanted;
        bool goesOn = false; // It cannot be the start of notes, even with no number.
        for (std::size_t column = 0; column < width; ++column) {
            const std::optional<std::string_view> cell = readCell();
            if (!cell || endsLine(*m_at) != (column + 1 == width) || (column < 2 && !isHarmless(*cell))) {
                return false;
            }
            wanted = column == m_cells.column ? *cell : wanted;
            goesOn |= !cell->empty() && (column == 0 ? isDigit((*cell)[0])
                                                     : column + 1 == width && (*cell)[0] > ' ' && (*cell)[0] <= '~');
            m_at += column + 1 == width || isSpaced() ? 0 : 1;
        }
        if (m_cells.areFloats && goesOn && (wanted.empty() || wanted == m_cells.missing)) {
            stretch.values.push_back(std::bit_cast<std::uint64_t>(std::nan("")));
            stretch.missing += wanted.empty() ? 0 : 1;
            return true;
        }
        return addNumber(wanted, stretch);
    }

    bool addNumber(std::string_view cell, PlainStretch& stretch) const {
        const char* const end = cell.data() + cell.size();
        const char* const digits = cell.data() + (cell.starts_with('-') ? 1 : 0);
        const char* const rest = std::find_if_not(digits, end, isDigit);
        const bool isLong = rest == end && rest - digits > 15;
        if (rest == digits || (isLong && (m_cells.areFloats || !m_cells.longIntegers))) {
            return false;
        }
        if (!m_cells.areFloats) {
            std::int64_t whole = 0;
            if (rest != end || std::from_chars(cell.data(), end, whole).ec != std::errc{}) {
                return false;
            }
            stretch.values.push_back(static_cast<std::uint64_t>(whole));
            stretch.hasNegative |= whole < 0;
            stretch.sum += static_cast<double>(whole);
            return true;
        }
        std::array<char, 64> copy; // NOLINT(cppcoreguidelines-pro-type-member-init): only what is copied is read.
        if (rest != end && *rest == m_cells.mark) {
            const bool mayBeThousands =
                rest - digits <= 3 && *digits != '0' && end - rest == 4 && std::all_of(rest + 1, end, isDigit);
            if (m_cells.fractions < (mayBeThousands ? PlainCells::ThreeDigits : PlainCells::Any) ||
                cell.size() > copy.size()) {
                return false;
            }
            if (m_cells.mark != '.') {
                std::ranges::copy(cell, copy.begin());
                copy.at(rest - cell.data()) = '.';
                cell = {copy.data(), cell.size()};
            }
        } else if (rest != end && *rest != 'e' && *rest != 'E') {
            return false;
        }
        double value = 0;
        const auto [stop, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
        if (error != std::errc{} || stop != cell.data() + cell.size()) {
            return false;
        }
        stretch.values.push_back(std::bit_cast<std::uint64_t>(value));
        stretch.sum += value;
        return true;
    }

    const TableLayout& m_layout;
    const PlainCells& m_cells;
    std::array<bool, 256> m_endsCell{};
    const char* m_at = nullptr;
    const char* m_end = nullptr;
};

/// `begin` is not zero.
std::vector<PlainStretch> readPiece(const TableText& all, std::uint64_t begin, const TableLayout& layout,
                                    const PlainCells& cells) {
    const TableText::Window window = all.window(begin - 1, 1 + textPieceBytes + overhang);
    std::string_view text = window.text;
    text.remove_suffix(text.ends_with('\r') ? 1 : 0); // It may be half of a line end.
    text = text.substr(0, text.find_last_of("\r\n") + 1);
    std::size_t start = std::min(text.find_first_of("\r\n"), text.size());
    start += lineEndBytes(text.substr(start));
    all.requireUtf8(text.substr(start));
    return PieceReader(layout, cells)
        .read(text.substr(start), 1 + textPieceBytes - std::min(start, 1 + textPieceBytes), begin - 1 + start);
}

} // namespace

std::optional<PlainStretch> PlainRows::take(std::uint64_t offset, const PlainCells& cells) {
    if (offset >= m_text.size() || m_layout.oneRowList || m_layout.columns.size() != m_layout.shape.width) {
        return std::nullopt;
    }
    if (cells != m_cells || offset >= m_end) {
        m_pieces = cells != std::exchange(m_cells, cells)
                       ? 1
                       : std::min<std::uint64_t>(2 * m_pieces, 8 * std::min(workerCount(), 16U));
        std::vector<std::vector<PlainStretch>> pieces(
            std::min(m_pieces, divideUp(m_text.size() - offset, textPieceBytes)));
        parallelFor(pieces.size(), [&](std::size_t piece, unsigned /*worker*/) {
            pieces[piece] = readPiece(m_text, offset + piece * textPieceBytes, m_layout, m_cells);
        });
        m_end = offset + pieces.size() * textPieceBytes;
        m_ahead.clear();
        for (std::vector<PlainStretch>& piece : pieces) {
            std::ranges::move(piece, std::back_inserter(m_ahead));
        }
    }
    // Those before it lay inside a cell of several lines.
    while (!m_ahead.empty() && m_ahead.front().offset < offset) {
        m_ahead.pop_front();
    }
    if (m_ahead.empty() || m_ahead.front().offset != offset) {
        return std::nullopt;
    }
    std::optional<PlainStretch> stretch = std::move(m_ahead.front());
    m_ahead.pop_front();
    return stretch;
}

} // namespace warptally
