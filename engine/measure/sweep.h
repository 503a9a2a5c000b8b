// A sweep varies one thing, and gives a line for each method.
#pragma once

#include "engine/measure/bench_run.h"

namespace warptally {

/// "bins", "size", "data", and then the parameters that can be swept.
const std::vector<std::string>& sweepAxes();

inline bool isParameter(const std::string& axis) {
    return axis != "bins" && axis != "size" && axis != "data";
}

/// `base`, varied along an axis. Size and data need synthetic data; a parameter needs a method that has it. Throws
/// UsageError.
std::vector<BenchCase> sweepCases(const BenchCase& base, const std::string& axis);

struct SweepPoint {
    double order; ///< Along the axis.
    std::string label;
    double gigabytesPerSecond;
};

struct SweepLine {
    std::string name;
    bool onGpu = false;
    Verdict verdict = Verdict::Exact; ///< Of a point that is not exact, where there is one.
    std::vector<SweepPoint> points = {};
};

std::vector<SweepLine> sweepLines(const BenchRun& run, const std::string& axis);

} // namespace warptally
