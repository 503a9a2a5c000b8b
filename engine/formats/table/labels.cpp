// Cells that pass for data but are names: a header of years or of pandas' 0, 1, 2, and the names of rows.
#include "engine/formats/table/header.h"

#include <cmath>

namespace warptally {
namespace {

constexpr auto keyNames =
    "|case|cell|channel|count|cycle|day|event|frame|hour|i|id|idx|index|item|key|label|month|n|name|no|"
    "nr|num|number|obs|point|record|row|run|sample|scan|second|site|step|subject|t|time|trial|week|well|x|";

/// Its value is NaN where the cell has no finite number.
CellNumber numberAt(const TableRow& row, std::size_t column) {
    const std::string_view cell = column < row.cells.size() ? std::string_view(row.cells[column]) : "";
    // "1,250" is taken as a fraction here, which makes it no likelier as a name.
    const char mark = cell.find(',') != cell.npos && numberIn(cell, ',') ? ',' : '.';
    const std::optional<CellNumber> number = numberIn(cell, mark);
    return number && std::isfinite(number->value) ? *number : CellNumber{std::nan("")};
}

/// What the numbers of a row would be as names.
struct Labels {
    bool years = true;
    bool ordered = true;
    bool even = true; ///< 0, 1… or 1, 2…, or three or more whole numbers in even steps.
};

Labels labelsIn(const TableRow& row, std::span<const std::size_t> columns) {
    Labels labels;
    std::vector<double> values;
    for (const std::size_t column : columns) {
        const CellNumber number = numberAt(row, column);
        values.push_back(number.value);
        labels.years &= number.magnitude && number.value >= 1800 && number.value <= 2100;
        labels.even &= number.magnitude.has_value();
    }
    const double step = values.size() > 1 ? values[1] - values[0] : 1;
    for (std::size_t i = 1; i < values.size(); ++i) {
        labels.ordered &= (values[i] - values[i - 1]) * step > 0;
        labels.even &= values[i] - values[i - 1] == step;
    }
    labels.even &= labels.ordered && (values.size() > 2 || (step == 1 && (values[0] == 0 || values[0] == 1)));
    labels.ordered &= labels.years || labels.even || values.size() > 2;
    return labels;
}

/// How the cells of the first row stand to the numbers below them.
struct Contrast {
    bool apart = true; ///< Each is whole above fractions, or outside the range of its column.
    bool far = true;   ///< Each is outside that range by more than its width.
    std::size_t columns = 0;
    std::size_t sortedColumns = 0;
};

Contrast contrastOf(RowSpan rows, std::span<const std::size_t> columns) {
    constexpr std::size_t enoughForRange = 8;
    Contrast contrast;
    for (const std::size_t column : columns) {
        std::vector<double> values;
        std::size_t fractions = 0;
        for (const TableRow& row : rows) {
            if (const CellNumber number = numberAt(row, column); !std::isnan(number.value)) {
                values.push_back(number.value);
                fractions += number.magnitude ? 0 : 1;
            }
        }
        if (values.size() > 1) {
            const auto [low, high] = std::minmax_element(values.begin() + 1, values.end());
            const double gap = values.size() > enoughForRange ? std::max(*low - values[0], values[0] - *high) : 0;
            const bool sorted = std::ranges::is_sorted(values) || std::is_sorted(values.rbegin(), values.rend());
            contrast.apart &= 2 * fractions >= values.size() || (gap > 0 && !sorted);
            contrast.far &= gap > *high - *low && !sorted;
            contrast.sortedColumns += sorted ? 1 : 0;
            ++contrast.columns;
        }
    }
    return contrast.columns != 0 ? contrast : Contrast{false, false};
}

} // namespace

FirstRow judgeFirstRow(RowSpan rows, const TableShape& shape) {
    const TableRow& top = rows[0];
    const RowSpan below = rows.subspan(1);
    const bool hasCorner =
        top.cells[0].empty() && std::ranges::none_of(below, [](const TableRow& row) { return row.cells[0].empty(); });
    std::vector<std::size_t> columns;
    for (std::size_t column = hasCorner ? 1 : 0; column < shape.width; ++column) {
        columns.insert(columns.end(), shape.hasNumbersIn(column) ? 1 : 0, column);
    }
    if (columns.empty() || below.empty()) {
        return FirstRow::Data;
    }
    const Labels labels = labelsIn(top, columns);
    const bool readsAsNames = labels.ordered && (labels.years || labels.even);
    if (hasCorner && (readsAsNames || firstRowNumber(below, 0) == 0)) {
        return FirstRow::Header;
    }
    const Contrast contrast = contrastOf(rows, columns);
    if (!readsAsNames) {
        return labels.ordered && contrast.far ? FirstRow::InDoubt : FirstRow::Data;
    }
    const auto alike = std::ranges::count_if(below, [&](const TableRow& row) {
        const Labels own = labelsIn(row, columns);
        return labels.years ? own.years : own.even && !own.years;
    });
    const bool onlyYears = labels.years && alike == 0;
    // Curves often start from round numbers, as a time axis and a decay do with "0 1".
    const bool standsOut = contrast.apart && contrast.sortedColumns < (columns.size() > 2 ? contrast.columns : 1);
    if (columns.size() == 1) { // One number is too little to go by.
        return onlyYears || (standsOut && top.cells[columns[0]] == "0") ? FirstRow::InDoubt : FirstRow::Data;
    }
    if (contrast.far || standsOut || onlyYears) {
        return FirstRow::Header;
    }
    return 2 * alike < std::ssize(below) ? FirstRow::InDoubt : FirstRow::Data;
}

std::optional<double> firstRowNumber(RowSpan rows, std::size_t column, double most) {
    const double first = rows.size() > 1 ? numberAt(rows[0], column).value : -1;
    double next = first;
    const bool counts =
        std::ranges::all_of(rows, [&](const auto& row) { return numberAt(row, column).value == next++; });
    return counts && first >= 0 && first <= most && first == std::floor(first) ? std::optional(first) : std::nullopt;
}

/// R's write.table starts each row with its name, and pandas' print with its number. Neither has a cell for those in
/// the header. But a cell too many may also come from a decimal comma, or from a separator at the end of each row.
void addCornerCell(TableSample& sample, std::vector<Diagnostic>& notices) {
    const std::size_t width = sample.shape.width;
    std::size_t at = sample.begin;
    while (at != 0 && sample.rows[at].cells.size() == width) {
        --at;
    }
    TableRow& top = sample.rows[at];
    const RowSpan below = sample.between(at + 1, sample.end);
    if (below.empty() || top.cells.size() + 1 != width || top.cells[0].starts_with('#') ||
        (at != 0 && below[0].afterGap) || !sample.shape.fits(below[0])) {
        return;
    }
    const bool quoted = top.startsQuoted && std::ranges::all_of(below, &TableRow::startsQuoted);
    const std::optional<double> from = firstRowNumber(below, 0);
    const bool comma = sample.separator == ',';
    const bool labelled = !comma && sample.shape.opening == LineStart::Label;
    const bool rowsMayHaveNames = quoted || (width > 2 && (top.numbers() != 0 ? from == 0 : from || labelled));
    const bool endEmpty = std::ranges::all_of(below, [](const TableRow& row) { return row.cells.back().empty(); });
    // Then only the header's words tell whether it has a name for the first cell, or for the last.
    const bool namesFirst = isAmong(top.cells[0].substr(0, top.cells[0].find_first_of(" ._([")), keyNames);
    const bool lacksCorner =
        !endEmpty ? !comma || top.numbers() == top.cells.size() || (quoted && from) || markProvenBy(below) == '.'
        : isAmong(top.cells.back(), "|comment|comments|note|notes|remark|remarks|")
            ? sample.shape.hasNumbersIn(width - 2)
            : from == 1 && !namesFirst && (quoted || sample.separator == '\t');
    if (rowsMayHaveNames && lacksCorner) {
        top.cells.emplace(top.cells.begin());
        notices.emplace_back("The header is one cell short, so the first column is taken as the names of the rows.");
    } else if (rowsMayHaveNames && endEmpty && !namesFirst) {
        notices.emplace_back("The header is one cell short. If the rows start with names, put a separator before it.");
    }
}

} // namespace warptally
