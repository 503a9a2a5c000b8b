// What this machine can run.
#pragma once

#include "engine/report/text_table.h"
#include "kernels/runtime/cards.h"

namespace warptally {

// Text or JSON.
std::string methodsReport(const kernels::CardList& cards, ReportFormat format);
std::string formatsReport(ReportFormat format);
std::string devicesReport(const kernels::CardList& cards, ReportFormat format);

} // namespace warptally
