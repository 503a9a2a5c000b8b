#pragma once

#include "engine/core/errors.h"

#include <vector>

namespace warptally {

/// A column of a table has a cell that cannot be counted. Another column may do.
class ColumnError : public DecodeError {
public:
    ColumnError(const std::string& path, const std::string& problem, std::vector<std::string> all, std::string failed)
        : DecodeError(path, problem), columns(std::move(all)), column(std::move(failed)) {}

    std::vector<std::string> columns; ///< All of the table's, as `DatasetInfo::columns` would give them.
    std::string column;               ///< The one that failed.
};

} // namespace warptally
