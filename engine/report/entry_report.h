#pragma once

#include "engine/report/text_table.h"
#include "engine/run/entry_table.h"

namespace warptally {

inline constexpr std::array entryHeadings{"Name", "Type", "Shape", "Min", "Max", "Peak σ", "NaN", "±∞"};

/// As people read them, for `entryHeadings`. What is not known is empty.
TextRow entryCells(const EntryRow& row);

std::string entryReport(const EntryRows& rows, ReportFormat format);

} // namespace warptally
