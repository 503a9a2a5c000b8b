// Which of the first rows of a table are settings, the header, units or data.
#pragma once

#include "engine/formats/table/shape.h"

namespace warptally {

struct TableTop {
    const TableRow* header = nullptr; ///< A row of the sample, which may be of numbers.
    const TableRow* data = nullptr;   ///< The first row below it that has the shape of the data.
    bool inDoubt = false;             ///< That row may be a header of numbers.
};

TableTop findTop(const TableSample& sample, const FileSource& source);

/// Whether a row under the header gives units.
bool isUnitsRow(const TableRow& row, const TableShape& shape);

} // namespace warptally
