#include "engine/formats/table/layout.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/formats/table/header.h"
#include "engine/formats/table/labels.h"

#include <fmt/format.h>

#include <set>

namespace warptally {
namespace {

void requireLines(std::string_view text, const FileSource& source) {
    const auto& [header, first, last] = source.lines;
    for (const auto& [option, line] : {std::pair(Option::Header, header), {Option::Lines, std::max(first, last)}}) {
        if (line > 0U && !RowSplitter(text, RowSplitter::noSeparator).select(line.value_or(0), endOfText)) {
            throw UsageError(option, fmt::format("{} ends before line {}.", source.path, line.value_or(0)));
        }
    }
    const std::uint64_t top = first.value_or(last.value_or(endOfText));
    if (top == 0 || top > last.value_or(endOfText)) {
        throw UsageError(Option::Lines, "lines count from 1, and the first cannot be below the last.");
    }
    if (header >= top) {
        throw UsageError(Option::Header, fmt::format("the header must be above the data, which has line {}.", top));
    }
}

void requireNumbers(const TableSample& sample, const FileSource& source) {
    const auto& [header, first, last] = source.lines;
    if (sample.weight == 0 && (first || last || header > 0U)) {
        throw UsageError(first || last ? Option::Lines : Option::Header,
                         source.path + " then has no number in its data.");
    }
    if (first && sample.shape.isNames(sample.rows[sample.rowAt(*first)])) {
        throw UsageError(
            Option::Lines, fmt::format("the data cannot start on line {}, which has only words.", *first),
            {{Option::Lines, fmt::format("{}:{}", sample.rows[sample.begin].line, last ? std::to_string(*last) : "")}});
    }
    if (sample.weight == 0) {
        const std::string cell = sample.rows.empty() ? "" : printable(sample.rows.back().cells[0].substr(0, 60));
        throw DecodeError(source.path,
                          fmt::format("no cell in the first rows of this table is a number. The last is '{}'.", cell));
    }
}

const TableRow* givenHeader(const TableSample& sample, std::uint64_t line, const FileSource& source) {
    const std::size_t at = sample.rowAt(line); // There are numbers below it, so there is such a row.
    const auto isData = [&](const TableRow& row) { return sample.shape.fits(row) && !row.afterGap; };
    if (sample.rows[at].line != line) {
        throw UsageError(Option::Header, fmt::format("no row of {} starts on line {}.", source.path, line));
    }
    if (at >= 3 && !source.lines.first && std::ranges::all_of(sample.between(at - 3, at + 1), isData)) {
        throw UsageError(Option::Header, fmt::format("line {} of {} is inside the data.", line, source.path),
                         {{Option::Lines, fmt::format("{}:", line + 1)}});
    }
    return &sample.rows[at];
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

/// Plain numbers come before per cents. Row numbers that are skipped come only where there is nothing else.
std::vector<std::size_t> defaultColumns(RowSpan data, const TableShape& shape, bool hasRowNames,
                                        const FileSource& source) {
    constexpr std::size_t most = 8; // Each costs a pass over the table.
    const std::size_t first = hasRowNames && std::ranges::count(shape.kinds, ColumnKind::Numbers) > 1 ? 1 : 0;
    std::vector<std::size_t> columns;
    for (const ColumnKind kind : {ColumnKind::Numbers, ColumnKind::Percent}) {
        for (std::size_t column = first; column < shape.kinds.size() && columns.size() < most; ++column) {
            if (shape.kinds[column] == kind &&
                !(source.skipRowNumbers && firstRowNumber(data, column, source.lines.first.value_or(1)))) {
                columns.push_back(column);
            }
        }
    }
    const std::size_t numbers = std::ranges::find(shape.kinds, ColumnKind::Numbers) - shape.kinds.begin();
    return columns.empty() ? std::vector{numbers < shape.kinds.size() ? numbers : 0} : columns;
}

} // namespace

TableLayout tableLayoutOf(std::string_view text, const FileSource& source) {
    const TableLines& asked = source.lines;
    requireLines(text, source);
    TableSample sample = sampleOf(text, source);
    requireNumbers(sample, source);
    if (sample.rows.size() == 1 && std::ranges::all_of(sample.rows[0].cells, isValue) && !source.selection.entry &&
        !asked.last) {
        return {
            .separator = sample.separator, .shape = {1, {ColumnKind::Numbers}}, .columns = {"1"}, .oneRowList = true};
    }
    TableLayout layout{.separator = sample.separator, .runLine = sample.rows[sample.begin].line};
    if (asked.header != 0U) {
        addCornerCell(sample, layout.notices);
    }
    TableTop top = findTop(sample, source);
    const TableRow& first = top.header != nullptr ? *top.header : *top.data;
    top.header = !asked.header ? top.header : asked.header == 0U ? nullptr : givenHeader(sample, *asked.header, source);
    layout.headerLine = top.header != nullptr ? top.header->line : 0;
    layout.firstLine = asked.first.value_or(top.header != nullptr ? top.header->lastLine + 1 : first.line);
    layout.columns = columnNames(top.header, sample);

    // The run may be a small part of the data, so the kinds are taken again from all of it.
    std::vector<TableRow> data;
    std::ranges::copy_if(sample.rows, std::back_inserter(data), [&](const TableRow& row) {
        const bool inRun = row.line >= layout.runLine && row.line <= sample.rows[sample.end - 1].line;
        return row.line >= layout.firstLine && (inRun || !sample.shape.isUnlike(row));
    });
    sample.shape.findKinds(data);
    sample.shape.kinds.resize(layout.columns.size());
    explainGuesses(sample, top, asked, layout);
    if (top.header != nullptr && !asked.first) {
        skipUnits(sample, layout);
    }
    layout.shape = sample.shape;
    layout.provenMark = markProvenBy(data);
    std::erase_if(data,
                  [&](const TableRow& row) { return openingOf(row) != Opening::Number && !layout.shape.fits(row); });
    layout.defaultColumns =
        defaultColumns(data, layout.shape, top.header != nullptr && top.header->cells[0].empty(), source);
    return layout;
}

} // namespace warptally
