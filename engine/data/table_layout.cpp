#include "engine/data/table_layout.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/data/table_header.h"
#include "engine/data/table_split.h"
#include "engine/data/tensor.h"

#include <fmt/format.h>

#include <set>

namespace warptally {
namespace {

std::vector<bool> numericColumns(const TableSplit& split) {
    std::vector<std::ptrdiff_t> lead(split.width, -1);
    std::vector<bool> any(split.width);
    for (const TableRow& row : split.rows) {
        const bool counts = row.cells.size() >= split.width && row.numbers() != 0;
        for (std::size_t column = 0; counts && column < split.width; ++column) {
            const std::string& cell = row.cells[column];
            lead[column] += isNumber(cell) ? 1 : cell.empty() || isMissing(cell) ? 0 : -1;
            any[column] = any[column] || isNumber(cell);
        }
    }
    for (std::size_t column = 0; column < split.width; ++column) {
        any[column] = any[column] && lead[column] >= -1;
    }
    return any;
}

/// R's write.table starts each row with its name in quotes, and has no cell for those in the header. Between commas,
/// a cell too many is as likely to come from a decimal comma.
bool lacksCornerCell(const TableSplit& split) {
    const TableRow& top = split.rows[0];
    return split.separator != ',' && top.startsQuoted && top.cells.size() + 1 == split.width &&
           std::all_of(split.rows.begin() + 1, split.rows.end(), [&](const TableRow& row) {
               return row.startsQuoted && row.cells.size() == split.width && !row.cells.back().empty();
           });
}

/// Data loggers write a second such row, which says how each column was sampled.
void skipUnits(const TableRows& rows, std::size_t header, TableLayout& layout) {
    for (std::size_t i = header + 1; i <= header + 2 && i + 1 < rows.size(); ++i) {
        if (!isUnitsRow(rows[i], layout.numeric)) {
            return;
        }
        std::vector<std::string> units = rows[i].cells;
        std::erase(units, "");
        layout.firstDataLine = rows[i].line + 1;
        layout.notices.push_back(
            fmt::format("Line {} is taken as units, and not counted: {}.", rows[i].line, someNames(units)));
    }
}

std::vector<std::string> columnNames(const TableRow* header, const TableSplit& split) {
    std::vector<std::string> names = header != nullptr ? header->cells : std::vector<std::string>(split.width);
    if (names[0].starts_with('#') && split.separator == RowSplitter::runsOfSpace) {
        // As NumPy writes it: "# x y". A remark of another length names nothing.
        names[0].erase(0, 1);
        std::erase(names, "");
        names = names.size() == split.width ? names : std::vector<std::string>(split.width);
    } else if (names[0].starts_with("# ")) {
        names[0].erase(0, 2);
    }
    std::set<std::string> taken;
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::string& name = names[column];
        name = name.empty() ? std::to_string(column + 1) : name;
        while (!taken.insert(name).second) {
            name += fmt::format(" ({})", column + 1);
        }
    }
    return names;
}

std::optional<char> markProvenBy(const TableRows& rows, std::uint64_t firstLine) {
    std::set<char> marks;
    for (const TableRow& row : rows) {
        for (const std::string& cell : row.cells) {
            const bool point = numberIn(cell, '.').has_value();
            if (row.line >= firstLine && point != numberIn(cell, ',').has_value()) {
                marks.insert(point ? '.' : ',');
            }
        }
    }
    return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

} // namespace

bool isRemark(const TableRow& row, std::size_t columns) {
    const std::string& first = row.cells[0];
    if (isWrapping(row)) {
        return true;
    }
    return first == "#" || first.starts_with("# ") ? row.cells.size() != columns || row.numbers() == 0 : false;
}

TableLayout tableLayoutOf(std::string_view text, const FileSource& source) {
    TableSplit split = bestSplit(text, source);
    if (split.width == 0) {
        const std::string last = split.rows.empty() ? ""
                                                    : fmt::format(" (line {} has '{}')", split.rows.back().line,
                                                                  printable(split.rows.back().cells[0].substr(0, 60)));
        throw DecodeError(source.path, "no cell in the first rows of this table is a number" + last + ".");
    }
    if (lacksCornerCell(split)) {
        split.rows[0].cells.emplace(split.rows[0].cells.begin());
    }
    TableLayout layout;
    layout.separator = split.separator;
    layout.numeric = numericColumns(split);
    const auto isValue = [](const std::string& cell) { return cell.empty() || isNumber(cell) || isMissing(cell); };
    if (split.rows.size() == 1 && std::ranges::all_of(split.rows[0].cells, isValue) && !source.column) {
        layout.oneRowList = true;
        layout.columns = {"1"};
        layout.numeric = {true};
        return layout;
    }
    const std::size_t firstData = firstDataRow(split.rows, layout.numeric);
    const TableRow* const header = headerRow(split.rows, firstData, split.width, source);
    layout.columns = columnNames(header, split);
    layout.numeric.resize(layout.columns.size());
    layout.firstDataLine =
        header != nullptr ? header->line + 1 : split.rows[firstData < split.rows.size() ? firstData : 0].line;
    if (header != nullptr) {
        skipUnits(split.rows, static_cast<std::size_t>(header - split.rows.data()), layout);
    }
    layout.provenMark = markProvenBy(split.rows, layout.firstDataLine);
    if (header == nullptr && split.width > 1) {
        layout.notices.push_back(
            fmt::format("This table has no header, so line {} is counted too.", layout.firstDataLine));
    }
    if (const std::uint64_t top = header != nullptr ? header->line : layout.firstDataLine; top > split.rows[0].line) {
        layout.notices.push_back(fmt::format("What stands above line {} is taken as a title, and not counted.", top));
    } else if (header != nullptr && std::ranges::any_of(header->cells, [](const std::string& cell) {
                   return cell.find_first_of("0123456789") == 0;
               })) {
        layout.notices.push_back(fmt::format("Line {} is taken as the header, and not counted.", top));
    }
    return layout;
}

} // namespace warptally
