#pragma once

#include "engine/report/text_table.h"
#include "engine/run/entry_table.h"

namespace warptally {

std::string entryReport(const EntryRows& rows, ReportFormat format);

} // namespace warptally
