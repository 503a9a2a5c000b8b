// A way of counting. The window, the command line, the benchmark and the tests all see methods through this.
#pragma once

#include "engine/core/histogram.h"
#include "engine/core/sample_view.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/method_info.h"
#include "kernels/runtime/occupancy.h"

#include <stop_token>

namespace warptally {

using kernels::Device;
using kernels::DeviceProperties;
using kernels::LaunchPlan;

/// What is to be counted.
struct CountSpec {
    SampleType type;
    unsigned channels;
    BinSpec bins;
    std::uint64_t samplesAtOnce; ///< The usual size of a chunk. It tunes the launch, and limits nothing.
    Settings settings = {};
    bool nothingOutside = false; ///< Every sample is known to be in range and below the last edge.
    bool mayDiffer = false;      ///< A peer that is being timed may follow its own counting rule.
    std::stop_token stop = {};   ///< For a method that may take long over one chunk.
};

/// How a count will be done.
struct Plan {
    std::string method;
    std::string reason = {}; ///< Why `auto` picked it.
    unsigned cpuThreads = 0;
    LaunchPlan launch = {}; ///< Its grid is zero on the CPU, and for a library that launches by itself.
};

/// One count's counters. They start at zero.
class Accumulator {
public:
    explicit Accumulator(Plan plan) : m_plan(std::move(plan)) {}
    virtual ~Accumulator() = default;

    const Plan& plan() const { return m_plan; }
    void setReason(std::string reason) { m_plan.reason = std::move(reason); }

    virtual void reset() = 0;
    /// A GPU accumulator takes host or device memory, a CPU accumulator only host memory.
    virtual void accumulate(const SampleView& chunk) = 0;
    virtual Histogram read() = 0;

    struct OwnTiming {
        double seconds;
        std::uint64_t bytes; ///< That its kernel saw.
    };

    /// One that counts in another process cannot be timed from outside. It counts this data afresh, and says how long
    /// its kernels took. Any other does nothing.
    virtual std::optional<OwnTiming> timeItself(const SampleView& /*data*/) { return std::nullopt; }

protected:
    void setLaunch(LaunchPlan launch) { m_plan.launch = std::move(launch); }

private:
    Plan m_plan;
};

enum class RunsOn { Cpu, Gpu, Either };

class Method {
public:
    Method(MethodInfo info, RunsOn runsOn) : m_info(std::move(info)), m_runsOn(runsOn) {}
    virtual ~Method() = default;

    const MethodInfo& info() const { return m_info; }
    const std::string& id() const { return m_info.id; }
    RunsOn runsOn() const { return m_runsOn; }

    /// Throws UsageError for a parameter that the method lacks, or a value out of its range.
    void validate(const Settings& settings) const;

    /// `device` is null for the CPU, and must outlive the accumulator. Throws Declined, with the reason, where the
    /// method cannot count `spec` exactly there.
    std::unique_ptr<Accumulator> start(const CountSpec& spec, Device* device) const;

private:
    virtual std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const = 0;

    MethodInfo m_info;
    RunsOn m_runsOn;
};

} // namespace warptally
