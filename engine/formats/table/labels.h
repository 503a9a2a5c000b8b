// Tells a header of numbers, such as years or pandas' 0, 1, 2, from a first row of data.
#pragma once

#include "engine/formats/table/text.h"

#include <span>

namespace warptally {

enum class FirstRow { Data, InDoubt, Header };

/// Of the first of `rows`, which has nothing but numbers in the columns of numbers.
FirstRow judgeFirstRow(std::span<const TableRow> rows, const std::vector<bool>& numeric);

/// Whether the first cells of `rows` count up from 0, as pandas numbers its rows.
bool hasRowNumbers(std::span<const TableRow> rows);

} // namespace warptally
