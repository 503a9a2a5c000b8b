// The rows of a table's data, from the first to where notes or the text end it.
#pragma once

#include "engine/formats/table/layout.h"

#include <functional>
#include <stop_token>

namespace warptally {

struct TakenRows {
    TableLines lines = {};
    std::vector<Diagnostic> notices = {}; ///< Of what was skipped, or is in doubt.
    bool withoutLast = false;             ///< The last row that was visited is the total of the others.
};

/// `visit` returns the row's value. Throws DecodeError where a second block of data follows the first.
TakenRows visitRows(std::string_view text, const TableLayout& layout, const FileSource& source,
                    const std::stop_token& stop, const std::function<double(const TableRow&)>& visit);

} // namespace warptally
