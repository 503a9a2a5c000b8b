#include "engine/formats/table/labels.h"

#include <algorithm>
#include <cmath>

namespace warptally {
namespace {

using LabelColumns = std::vector<std::size_t>;

std::optional<CellNumber> numberAt(const TableRow& row, std::size_t column) {
    const std::string_view cell = column < row.cells.size() ? std::string_view(row.cells[column]) : "";
    std::optional<CellNumber> number = numberIn(cell, '.');
    // "1,250" is taken as a fraction here, which makes it no likelier as a name.
    if (const auto other = cell.find(',') != std::string_view::npos ? numberIn(cell, ',') : std::nullopt) {
        number = other;
    }
    return number && std::isfinite(number->value) ? number : std::nullopt;
}

bool holdsYears(const TableRow& row, const LabelColumns& columns) {
    return std::ranges::all_of(columns, [&](std::size_t column) {
        const CellNumber number = numberAt(row, column).value_or(CellNumber{});
        return number.magnitude && number.value >= 1800 && number.value <= 2100;
    });
}

/// What the numbers of a row would be as names.
enum class Labels { None, Ordered, Even, Positions, Years };

Labels labelsIn(const TableRow& row, const LabelColumns& columns) {
    std::vector<double> values;
    bool whole = true;
    for (const std::size_t column : columns) {
        const std::optional<CellNumber> number = numberAt(row, column);
        if (!number) {
            return Labels::None;
        }
        values.push_back(number->value);
        whole &= number->magnitude.has_value();
    }
    const double step = values.size() > 1 ? values[1] - values[0] : 1;
    bool even = whole;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i] == values[i - 1] || (values[i] > values[i - 1]) != (step > 0)) {
            return Labels::None;
        }
        even &= values[i] - values[i - 1] == step;
    }
    if (holdsYears(row, columns)) {
        return Labels::Years;
    }
    if (even && step == 1 && (values[0] == 0 || values[0] == 1)) {
        return Labels::Positions;
    }
    return values.size() < 3 ? Labels::None : even ? Labels::Even : Labels::Ordered;
}

/// How the cells of the first row stand to the numbers below them.
struct Contrast {
    bool apart = true; ///< Each is whole above fractions, or outside the range of its column.
    bool far = true;   ///< Each is outside that range by more than its width.
    bool anySorted = false;
    bool allSorted = true;
};

/// The first row has a number in each of `columns`.
Contrast contrastOf(std::span<const TableRow> rows, const LabelColumns& columns) {
    constexpr std::size_t enoughForRange = 8;
    std::optional<Contrast> all;
    for (const std::size_t column : columns) {
        std::vector<double> values;
        std::size_t fractions = 0;
        for (const TableRow& row : rows) {
            if (const std::optional<CellNumber> number = numberAt(row, column)) {
                values.push_back(number->value);
                fractions += number->magnitude ? 0 : 1;
            }
        }
        if (values.size() < 2) {
            continue;
        }
        const auto [low, high] = std::minmax_element(values.begin() + 1, values.end());
        const double gap = values.size() > enoughForRange ? std::max(*low - values[0], values[0] - *high) : 0;
        const bool sorted = std::ranges::is_sorted(values) || std::is_sorted(values.rbegin(), values.rend());
        Contrast& contrast = all ? *all : all.emplace();
        contrast.apart &= 2 * fractions >= values.size() || (gap > 0 && !sorted);
        contrast.far &= gap > *high - *low && !sorted;
        contrast.anySorted |= sorted;
        contrast.allSorted &= sorted;
    }
    return all.value_or(Contrast{false, false});
}

} // namespace

bool hasRowNumbers(std::span<const TableRow> rows) {
    std::size_t next = 0;
    return rows.size() > 1 &&
           std::ranges::all_of(rows, [&](const TableRow& row) { return row.cells[0] == std::to_string(next++); });
}

FirstRow judgeFirstRow(std::span<const TableRow> rows, const std::vector<bool>& numeric) {
    const TableRow& top = rows[0];
    const std::span<const TableRow> below = rows.subspan(1);
    const bool hasCorner =
        top.cells[0].empty() && std::ranges::none_of(below, [](const TableRow& row) { return row.cells[0].empty(); });
    LabelColumns columns;
    for (std::size_t column = hasCorner ? 1 : 0; column < numeric.size(); ++column) {
        if (numeric[column]) {
            columns.push_back(column);
        }
    }
    if (columns.empty() || below.empty()) {
        return FirstRow::Data;
    }
    const Labels labels = labelsIn(top, columns);
    if (hasCorner && (hasRowNumbers(below) || (labels != Labels::None && labels != Labels::Ordered))) {
        return FirstRow::Header;
    }
    if (labels == Labels::None) {
        return FirstRow::Data;
    }
    const Contrast contrast = contrastOf(rows, columns);
    if (labels == Labels::Ordered) {
        return contrast.far ? FirstRow::InDoubt : FirstRow::Data;
    }
    const auto alike = std::ranges::count_if(below, [&](const TableRow& row) {
        const Labels own = labelsIn(row, columns);
        return labels == Labels::Years ? holdsYears(row, columns) : own == Labels::Even || own == Labels::Positions;
    });
    const bool onlyYears = labels == Labels::Years && alike == 0;
    if (columns.size() == 1) { // One number is too little to go by.
        const bool isZero = top.cells[columns[0]] == "0" && contrast.apart && !contrast.allSorted;
        return isZero || onlyYears ? FirstRow::InDoubt : FirstRow::Data;
    }
    // Curves often start from round numbers, as a time axis and a decay do with "0 1".
    const bool startsCurves = columns.size() > 2 ? contrast.allSorted : contrast.anySorted;
    if (contrast.far || (contrast.apart && !startsCurves) || onlyYears) {
        return FirstRow::Header;
    }
    return 2 * alike < std::ssize(below) ? FirstRow::InDoubt : FirstRow::Data;
}

} // namespace warptally
