#pragma once

#include "engine/measure/bench_run.h"
#include "engine/run/joint.h"
#include "engine/run/overview.h"

namespace warptally {

/// The warptally-cli command that gives this result's counts, from any folder and with or without a GPU.
std::string shellCommand(const Result& result, std::optional<unsigned> channel = {}, const Questions& questions = {});
/// Of pairs whose x is in this result's data. Throws Error where no command gives them.
std::string shellCommand(const JointRequest& request, const Result& result);
/// `info` is of its data, unless that is synthetic. Throws Error where no command gives this race.
std::string shellCommand(const BenchCase& benchCase, const DatasetInfo& info);
/// `like` is one of its rows.
std::string shellCommand(const OverviewRequest& request, DatasetInfo like);

} // namespace warptally
