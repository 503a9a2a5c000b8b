#include "engine/formats/table/summary.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warptally {
namespace {

/// `Perhaps` is for names such as "N" and "SE", which mean a statistic only beside another.
enum class RowName { Other, Perhaps, Statistic, Total };

RowName rowNameOf(std::string_view cell) {
    static constexpr auto statistics = std::to_array<std::string_view>(
        {"average", "avg", "geomean", "max", "maximum", "mean", "median", "min", "minimum", "sd", "sem",
         "standarddeviation", "standarderror", "std", "stddev", "stderr", "stdev", "variance"});
    static constexpr auto perhaps =
        std::to_array<std::string_view>({"count", "cv", "iqr", "mode", "n", "range", "rsd", "se", "var"});
    static_assert(std::ranges::is_sorted(statistics) && std::ranges::is_sorted(perhaps));
    // "Std. Dev." and "Mean (n = 5):" are reduced to their letters before the bracket.
    std::array<char, 20> letters;
    std::size_t size = 0;
    bool onlyLetters = true;
    for (std::size_t at = 0; at < cell.size() && cell[at] != '(' && onlyLetters; ++at) {
        const auto letter = static_cast<char>(cell[at] | 0x20);
        if (letter >= 'a' && letter <= 'z' && size < letters.size()) {
            letters[size++] = letter;
        } else {
            onlyLetters = size != 0 && (cell[at] == ' ' || cell[at] == '.' || cell[at] == '_' || cell[at] == ':');
        }
    }
    const std::string_view word(letters.data(), size);
    if (word.starts_with("total") || (onlyLetters && (word == "grandtotal" || word == "sum"))) {
        return RowName::Total;
    }
    if (!onlyLetters) {
        return cell == "25%" || cell == "50%" || cell == "75%" ? RowName::Perhaps : RowName::Other;
    }
    return std::ranges::binary_search(statistics, word) ? RowName::Statistic
           : std::ranges::binary_search(perhaps, word)  ? RowName::Perhaps
                                                        : RowName::Other;
}

} // namespace

void SummaryRows::add(const TableRow& row) {
    const RowName first = rowNameOf(row.cells[0]);
    // ImageJ numbers these rows too, and names them in the second column.
    const RowName second = row.cells.size() > 1 ? rowNameOf(row.cells[1]) : RowName::Other;
    const RowName name = std::max(first, second);
    m_lastLine = row.line;
    m_endWithTotal = first == RowName::Total;
    if (name == RowName::Other) {
        m_hasOtherRows = true;
        m_run.firstLine = 0;
        m_run.label.clear();
        return;
    }
    m_runBeforeLast = m_run;
    m_run.firstLine = m_run.firstLine != 0 ? m_run.firstLine : row.line;
    m_run.lastLine = row.line;
    if (m_run.label.empty() && name != RowName::Perhaps) {
        m_run.label = row.cells[name == first ? 0 : 1].substr(0, 60);
    }
}

std::vector<std::string> SummaryRows::notices(bool totalIsLeftOut) const {
    std::vector<std::string> notices;
    const Run& run = totalIsLeftOut ? m_runBeforeLast : m_run;
    const bool isOneRow = run.firstLine == run.lastLine;
    if (m_hasOtherRows && !run.label.empty() && (totalIsLeftOut || !m_endWithTotal || !isOneRow)) {
        notices.emplace_back(
            isOneRow ? fmt::format("Line {} looks like a summary of the others ('{}'), and is counted like any other "
                                   "row. Delete it to leave it out.",
                                   run.firstLine, printable(run.label))
                     : fmt::format("Lines {} to {} look like a summary of the others ('{}' and more), and are counted "
                                   "like any other rows. Delete them to leave them out.",
                                   run.firstLine, run.lastLine, printable(run.label)));
    }
    if (totalIsLeftOut) {
        notices.emplace_back(fmt::format("Line {} is the total of the others, and not counted.", m_lastLine));
    } else if (m_endWithTotal && notices.empty()) {
        notices.emplace_back(fmt::format("Line {} looks like a total, and is counted like any other row.", m_lastLine));
    }
    return notices;
}

} // namespace warptally
