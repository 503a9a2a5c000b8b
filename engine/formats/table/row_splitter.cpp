#include "engine/formats/table/row_splitter.h"

namespace warptally {

void RowSplitter::skipPadding() {
    while (m_rest.starts_with(' ') || (m_rest.starts_with('\t') && m_separator != '\t')) {
        m_rest.remove_prefix(1);
    }
}

void RowSplitter::readCell(TableRow& row) {
    std::string& cell = row.cells.emplace_back();
    skipPadding();
    while (m_rest.starts_with('"')) { // A doubled quote closes one stretch and opens the next.
        const std::size_t close = m_rest.find('"', 1);
        row.openQuote = close == std::string_view::npos;
        const std::string_view stretch = m_rest.substr(1, close - 1);
        cell.append(stretch);
        for (std::size_t at = 0; at < stretch.size(); ++at) {
            m_line += endsLine(stretch[at]) && lineEndBytes(stretch.substr(at)) == 1 ? 1 : 0;
        }
        m_rest.remove_prefix(row.openQuote ? m_rest.size() : close + 1);
        cell.append(m_rest.starts_with('"') ? "\"" : "");
    }
    const auto endsCell = [this](char letter) {
        return letter == m_separator || endsLine(letter) || (letter == '\t' && m_separator == runsOfSpace);
    };
    const std::size_t end = std::ranges::find_if(m_rest, endsCell) - m_rest.begin();
    cell.append(m_rest.substr(0, end));
    m_rest.remove_prefix(end);
    if (!cell.empty() && std::min<signed char>(cell.front(), cell.back()) <= ' ') { // Or it is not ASCII.
        cell = withoutBlanks(cell);
    }
    skipPadding();
}

/// Takes whole lines of about that many bytes, and at least one.
void RowSplitter::load(std::uint64_t from, std::uint64_t bytes) {
    for (m_rest = {}; m_rest.empty() && from < m_text.size(); bytes *= 2) {
        m_window = m_text.window(from, bytes);
        const std::string_view text = m_window.text;
        // A last carriage return may be half of a line end.
        const bool isLast = from + text.size() == m_text.size();
        m_rest =
            isLast ? text : text.substr(0, text.find_last_of("\r\n", text.size() - (text.ends_with('\r') ? 2 : 1)) + 1);
    }
    m_text.requireUtf8(m_rest);
    m_windowEnd = from + m_rest.size();
}

bool RowSplitter::hasMore() {
    if (m_rest.empty()) {
        load(m_windowEnd, 32 << 10);
    }
    return !m_rest.empty();
}

void RowSplitter::skip(std::uint64_t bytes, std::uint64_t lines) {
    m_windowEnd = std::max(m_windowEnd, offset() + bytes);
    m_rest.remove_prefix(std::min(bytes, m_rest.size()));
    m_line += lines;
}

void RowSplitter::select(std::uint64_t first, std::uint64_t last) {
    for (m_lastLine = last; m_line < first && hasMore(); ++m_line) {
        m_rest.remove_prefix(std::ranges::find_if(m_rest, endsLine) - m_rest.begin());
        m_rest.remove_prefix(lineEndBytes(m_rest));
    }
}

/// A quoted cell may go on past the window, which then grows.
void RowSplitter::readRow(TableRow& row) {
    const std::uint64_t start = offset();
    for (row.line = m_line;; m_line = row.line) {
        row.cells.clear();
        row.openQuote = false;
        row.startsQuoted = m_rest.starts_with('"');
        readCell(row);
        while (!m_rest.empty() && !endsLine(m_rest[0])) {
            m_rest.remove_prefix(m_separator == runsOfSpace ? 0 : 1);
            readCell(row);
        }
        if (!row.openQuote || m_windowEnd == m_text.size()) {
            return;
        }
        load(start, 2 * (m_windowEnd - start + m_window.text.size()));
    }
}

bool RowSplitter::next(TableRow& row) {
    for (row.afterGap = false; m_line <= m_lastLine && hasMore(); row.afterGap = true) {
        readRow(row);
        row.hasLineEnd = !m_rest.empty();
        row.lastLine = m_line++;
        m_rest.remove_prefix(lineEndBytes(m_rest));
        if (row.filledCells() != 0 || row.openQuote || (m_oneColumn && row.startsQuoted)) {
            return true;
        }
    }
    return false;
}

} // namespace warptally
