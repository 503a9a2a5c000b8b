#pragma once

#include "engine/report/text_table.h"
#include "engine/run/joint.h"

namespace warptally {

std::string jointReport(const JointResult& result, ReportFormat format);

} // namespace warptally
