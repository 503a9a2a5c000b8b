// The header of a table, the names of its columns, and where its data starts.
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/formats/table/header.h"
#include "engine/formats/table/table.h"

#include <fmt/format.h>

#include <set>

namespace warptally {
namespace {

/// Returns the row of the header, where its line is given.
const TableRow* requireLines(const TableSample& sample, const FileSource& source) {
    const auto& [header, first, last] = source.lines;
    const std::size_t at = sample.rowAt(header.value_or(0));
    if (header > 0U && (header >= first.value_or(last.value_or(endOfText)) || at == sample.rows.size() ||
                        sample.rows[at].line != header)) {
        throw UsageError(Option::Header, fmt::format("{} has no row above its data on line {}.", source.path, *header));
    }
    if (sample.weight == 0 && (first || last || header > 0U)) {
        throw UsageError(first || last ? Option::Lines : Option::Header,
                         source.path + " then has no number in its data.");
    }
    if (sample.weight == 0) {
        const std::string cell = sample.rows.empty() ? "" : printable(sample.rows.back().cells[0].substr(0, 60));
        throw DecodeError(source.path,
                          fmt::format("no cell in the first rows of this table is a number. The last is '{}'.", cell));
    }
    return header > 0U ? &sample.rows[at] : nullptr;
}

/// Tells what was guessed, unless it is the usual: a first line of words, above the numbers.
void explainGuesses(const TableSample& sample, const TableTop& top, const TableLines& asked, TableLayout& layout) {
    const TableRow* const header = top.header;
    const std::uint64_t line = header != nullptr ? header->line : layout.firstLine;
    if (top.inDoubt) {
        layout.notices.emplace_back(fmt::format("Line {} is counted, but may be a header of numbers.", top.data->line))
            .remedies = {{Option::Header, std::to_string(top.data->line)}};
    } else if (header == nullptr && !asked.header && sample.shape.width > 1) {
        layout.notices.emplace_back(fmt::format("This table has no header, so line {} is counted too.", line));
    }
    if (line > sample.rows[0].line && !asked.first) {
        layout.notices.emplace_back(
            fmt::format("What stands above line {} is taken as a title or settings, and not counted.", line));
    }
    const auto isLikeData = [](const std::string& name) { return isDigit(name[0]) || isNumber(name); };
    if (header != nullptr && !asked.header &&
        (std::ranges::any_of(header->cells, isLikeData) || !sample.shape.isNames(*header) ||
         (asked.first && line != 1))) {
        layout.notices.emplace_back(fmt::format("Line {} is taken as the header, and not counted.", line)).remedies = {
            {Option::Header, "none"}};
    }
    const std::string& cell = top.data->cells[0];
    if (sample.separator == RowSplitter::noSeparator && cell.find(' ') != std::string::npos && !cell.ends_with('%')) {
        layout.notices.emplace_back(
            fmt::format("'{}' is taken as one number. If the space separates columns, give each a name in the header.",
                        printable(cell)));
    }
}

/// Data loggers write a second such row, which says how each column was sampled.
void skipUnits(const TableSample& sample, TableLayout& layout) {
    const std::size_t first = sample.rowAt(layout.firstLine);
    for (std::size_t i = first; i < first + 2 && i + 1 < sample.rows.size() && isUnitsRow(sample.rows[i], sample.shape);
         ++i) {
        std::vector<std::string> units = sample.rows[i].cells;
        std::erase(units, "");
        layout.firstLine = sample.rows[i].lastLine + 1;
        layout.notices.emplace_back(
            fmt::format("Line {} is taken as units, and not counted: {}.", sample.rows[i].line, someNames(units)));
    }
}

std::vector<std::string> columnNames(const TableRow* header, const TableSample& sample) {
    const std::vector<std::string> unnamed(sample.shape.width);
    std::vector<std::string> names = header != nullptr ? header->cells : unnamed;
    if (names[0].starts_with('#') && sample.separator == RowSplitter::runsOfSpace) {
        // As NumPy writes it: "# x y". A remark of another length names nothing.
        names[0].erase(0, 1);
        std::erase(names, "");
        names = names.size() == unnamed.size() ? names : unnamed;
    } else if (names[0].starts_with("# ")) {
        names[0].erase(0, 2);
    }
    // Each column gets a name that chooses it, so one that repeats is numbered everywhere.
    const std::multiset<std::string> given(names.begin(), names.end());
    std::set<std::string> taken(names.begin(), names.end());
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::string& name = names[column];
        if (const std::string number = std::to_string(column + 1); name.empty()) {
            name = given.contains(number) ? "column " + number : number;
        } else if (std::next(given.lower_bound(name)) == given.upper_bound(name)) {
            continue;
        }
        while (!taken.insert(name).second) {
            name += fmt::format(" ({})", column + 1);
        }
    }
    return names;
}

/// Plain numbers come before per cents. Row numbers that are skipped come last.
std::vector<std::size_t> defaultColumns(RowSpan data, const TableShape& shape, bool hasRowNames,
                                        const FileSource& source) {
    constexpr std::size_t most = 8; // Each costs a pass over the table.
    const std::size_t first = hasRowNames && std::ranges::count(shape.kinds, ColumnKind::Numbers) > 1 ? 1 : 0;
    std::vector<std::size_t> columns;
    for (const ColumnKind kind : {ColumnKind::Numbers, ColumnKind::Percent}) {
        for (std::size_t column = first; column < shape.kinds.size() && columns.size() < most; ++column) {
            columns.insert(columns.end(), shape.kinds[column] == kind ? 1 : 0, column);
        }
    }
    std::stable_partition(columns.begin(), columns.end(), [&](std::size_t column) {
        return !source.skipRowNumbers || !firstRowNumber(data, column, source.lines.first.value_or(1));
    });
    const std::size_t numbers = std::ranges::find(shape.kinds, ColumnKind::Numbers) - shape.kinds.begin();
    return columns.empty() ? std::vector{numbers < shape.kinds.size() ? numbers : 0} : columns;
}

} // namespace

TableLayout tableLayoutOf(const TableText& text, const FileSource& source) {
    const TableLines& asked = source.lines;
    TableSample sample = sampleOf(text, source);
    const TableRow* const givenHeader = requireLines(sample, source);
    if (sample.rows.size() == 1 && std::ranges::all_of(sample.rows[0].cells, isValue) && !source.selection.entry &&
        !asked.last) {
        return {
            .separator = sample.separator, .shape = {1, {ColumnKind::Numbers}}, .columns = {"1"}, .oneRowList = true};
    }
    TableLayout layout{.separator = sample.separator};
    if (asked.header != 0U) {
        addCornerCell(sample, layout.notices);
    }
    TableTop top = findTop(sample, source);
    const TableRow& first = top.header != nullptr ? *top.header : *top.data;
    top.header = asked.header ? givenHeader : top.header;
    layout.headerLine = top.header != nullptr ? top.header->line : 0;
    layout.firstLine = asked.first.value_or(top.header != nullptr ? top.header->lastLine + 1 : first.line);
    layout.columns = columnNames(top.header, sample);

    sample.shape.kinds.resize(layout.columns.size());
    explainGuesses(sample, top, asked, layout);
    if (top.header != nullptr && !asked.first) {
        skipUnits(sample, layout);
    }
    layout.shape = sample.shape;
    const std::size_t data = std::min(sample.rowAt(layout.firstLine), sample.end);
    layout.provenMark = markProvenBy(sample.between(data, sample.rows.size()));
    layout.defaultColumns = defaultColumns(sample.between(std::max(data, sample.begin), sample.end), layout.shape,
                                           top.header != nullptr && top.header->cells[0].empty(), source);
    return layout;
}

} // namespace warptally
