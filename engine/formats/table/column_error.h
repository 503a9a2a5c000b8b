#pragma once

#include "engine/core/errors.h"

#include <vector>

namespace warptally {

enum class CellFault { Text, DecimalMark, Other };

/// A column of a table has a cell that cannot be counted. Another column may do.
class ColumnError : public DecodeError {
public:
    ColumnError(const std::string& path, const std::string& problem, std::vector<std::string> all, std::string failed,
                CellFault fault)
        : DecodeError(path, problem, fault == CellFault::DecimalMark ? Remedy::DecimalMark : Remedy::None),
          columns(std::move(all)), column(std::move(failed)), hasText(fault == CellFault::Text) {}

    std::vector<std::string> columns; ///< All of the table's, as `DatasetInfo::columns` would give them.
    std::string column;               ///< The one that failed.
    bool hasText;                     ///< Otherwise its cells are numbers, and the fault is in how to take them.
};

} // namespace warptally
