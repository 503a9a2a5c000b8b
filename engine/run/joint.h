// The joint histogram. Each pair becomes one sample, the number of its cell, so every method can count it.
#pragma once

#include "engine/run/pairs.h"
#include "engine/run/request.h"

namespace warptally {

struct JointRequest {
    PairSource pairs;
    std::array<BinOptions, 2> bins = {};
    std::array<ThresholdRule, 2> thresholds = {}; ///< For Manders' coefficients.
    Request counting = {};                        ///< Only its method and its device matter.

    bool operator==(const JointRequest&) const = default;
};

struct JointResult {
    std::array<std::string, 2> names;
    std::array<BinSpec, 2> bins;
    std::vector<std::uint64_t> counts = {}; ///< The bins of y for each bin of x.
    std::uint64_t pairs = 0;                ///< Without those of which a sample is left out.
    std::uint64_t outside = 0;
    std::uint64_t ignored = 0;
    // These cover the pairs of finite samples, whether or not they are in a bin.
    std::optional<double> pearson = {};
    /// The share of each side's sum that is where the other is above its threshold. Nothing with negative samples.
    std::array<std::optional<double>, 2> manders = {};
    std::array<Value, 2> thresholds = {};
    std::array<SampleType, 2> types = {};
    Execution execution = {};
    std::vector<Diagnostic> notices = {};
};

/// `deviceFor` is told what will be counted, and gives null for the CPU. Throws Error or Cancelled.
JointResult countJoint(const JointRequest& request, const std::function<Device*(const DatasetInfo& cells)>& deviceFor,
                       const std::stop_token& stop);

} // namespace warptally
