#pragma once

#include "engine/kernel_file/judge.h"
#include "engine/report/text_table.h"

namespace warptally {

struct JudgedFile {
    std::string path;
    Judgement judgement;
};

/// As text, several files get a row each, and then the problems of those that fail.
std::string kernelReport(const std::vector<JudgedFile>& files, ReportFormat format);

} // namespace warptally
