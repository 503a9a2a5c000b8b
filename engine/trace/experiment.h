// One kernel on one small input, run in the emulator and watched.
#pragma once

#include "engine/core/method.h"
#include "engine/synthetic/synthetic.h"
#include "engine/trace/counters.h"
#include "kernels/ptx/interpreter.h"

#include <stop_token>

namespace warptally {

class CompiledKernel;

/// Besides the methods, an experiment can run these two kernels.
inline constexpr std::string_view tallestKernel = "tallest";   ///< Finds the tallest bin of the input's histogram.
inline constexpr std::string_view generateKernel = "generate"; ///< Makes the input, which must be synthetic.

struct TraceInput {
    std::vector<std::byte> data;
    SampleType type = SampleType::U8;
    unsigned channels = 1;
    BinSpec bins = BinSpec::even(256, 0, 256);
    std::optional<Synthetic> recipe = {};
    std::vector<Diagnostic> notices = {}; ///< Of the file that it is from.
    unsigned sms = 2;                     ///< What `sms` is in a kernel file's launch lines.

    SampleView view() const { return {data.data(), type, channels, data.size() / bytesOf(type) / channels}; }
};

/// `count` pixels from `first` on. Throws Declined past the emulator's limit.
TraceInput traceInputOf(Dataset& dataset, const BinOptions& bins, std::uint64_t first, std::uint64_t count);

struct Experiment {
    std::string kernel; ///< A method's id, or one of the two above.
    Settings settings = {};
    unsigned sharedKilobytes = 0;
    /// A kernel file, which `kernel` then only names. It need not be right: its steps end where it fails.
    std::shared_ptr<const CompiledKernel> own = {};

    bool operator==(const Experiment&) const = default;
};

/// Everything that an experiment can run.
std::vector<std::string> traceableKernels();

/// Global memory as a trace sees it: allocation `n` starts at `n << regionShift`, so that traces repeat exactly.
inline constexpr unsigned regionShift = 40;

inline std::uintptr_t offsetInRegion(std::uintptr_t address) {
    return address % (std::uintptr_t{1} << regionShift);
}
/// The first allocation.
inline constexpr std::uintptr_t inputRegion = 0;

struct Outcome {
    std::string picked; ///< The kernel that ran, which is never `auto`.
    LaunchPlan launch;  ///< Of the first kernel.
    Counters total;
    std::uint64_t steps = 0;
    std::uintptr_t resultRegion = 0;
    unsigned counterBytes = sizeof(std::uint64_t);
    std::optional<kernels::ptx::Run> run; ///< For a kernel file.
    std::optional<Histogram> histogram;   ///< For a method.
    std::optional<unsigned> tallestBin;   ///< For `tallest`, and a kernel file that finds it.
    std::vector<std::uint64_t> heights;   ///< For `tallest`: the counts that it searched.
    std::uint64_t bytesLikeTheCpus = 0;   ///< For `generate`.
    /// Stores wiped out counts, but none is missing in the end: the kernel tried again. `total` says none was lost.
    bool retried = false;
};

/// Is told of each step, with its cost and the number of its launch.
using StepObserver = std::function<void(const Step&, const Counters& cost, unsigned launch)>;

struct LineCost {
    Site site;
    std::uint64_t steps = 0;
    std::uint64_t sharedSteps = 0;
    std::uint64_t inputSteps = 0;
    Counters cost = {};
};

struct Explanation {
    Outcome outcome;
    std::vector<LineCost> lines; ///< In the order that they first ran. A kernel file's sites live as long as it does.

    /// There must be a line.
    const LineCost& lineWithMost(std::int64_t Counters::*field) const {
        return *std::ranges::max_element(lines, {}, [&](const LineCost& line) { return line.cost.*field; });
    }
};

/// It keeps no steps, so it takes any input that the emulator does. Throws UsageError, Declined or Cancelled.
Explanation explain(const Experiment& experiment, const TraceInput& input, const std::stop_token& stop = {},
                    const StepObserver& observer = {});

/// The path of a site's file from the kernels' folder, as "methods/lanes.cu".
std::string_view sourceOf(const Site& site);

} // namespace warptally
