#pragma once

#include "engine/core/method.h"
#include "engine/core/summary.h"

namespace warptally {

std::unique_ptr<Method> referenceMethod();
std::unique_ptr<Method> plainMethod();
std::unique_ptr<Method> cpuMethod();
std::unique_ptr<Summarizer> cpuSummarizer();

} // namespace warptally
