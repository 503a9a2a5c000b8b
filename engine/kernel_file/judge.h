// Tries a kernel file on the lengths and data that break kernels, and says what is wrong with it, or what limits it.
#pragma once

#include "engine/kernel_file/compiled_kernel.h"
#include "engine/kernel_file/trials.h"

namespace warptally {

inline constexpr std::uint64_t maxMeasuredSamples = 1 << 22;

/// What a teacher asks beyond right counts.
struct Assignment {
    std::map<std::string, std::int64_t> limits = {}; ///< The most that each counter may be, by its id.
    /// The input on which the counters are taken. Its seed is that of all the others too.
    Trial measuredOn = {16'384};
};

/// From "global_atomics=1024". Throws UsageError.
void addLimit(Assignment& assignment, std::string_view text);
/// "at most 1,024 global atomics on 16,384 random samples". Empty where there is no limit.
std::string limitsOf(const Assignment& assignment);

struct TriedProblem : Problem {
    std::optional<Trial> trial = {}; ///< The first on which it showed.
};

/// What limits a right kernel.
struct Advice {
    unsigned line = 0;
    std::string title;
    std::string text;
};

struct Judgement {
    std::shared_ptr<const CompiledKernel> kernel; ///< Null where it does not compile.
    std::vector<TriedProblem> problems = {};      ///< Causes first.
    std::string compiler = {};                    ///< Empty where it was compiled beforehand.
    double compileSeconds = 0;
    unsigned trials = 0;
    Trial measuredOn = {};
    std::optional<Explanation> costs = {}; ///< Where it runs to its end on that input.
    std::vector<Advice> advice = {};

    bool passes() const { return problems.empty(); }
};

/// Throws Error where there is no compiler that works, or Cancelled.
Judgement judgeKernel(const KernelFile& file, const Assignment& assignment, const Compiler& compiler,
                      const std::stop_token& stop = {});

/// The costliest first.
std::vector<Advice> adviceFor(const CompiledKernel& kernel, const Explanation& costs, std::uint64_t samples);

/// As in JSON: "out_of_bounds".
std::string_view nameOf(Problem::Kind kind);
/// "Race between lines 6 and 10"
std::string titleOf(const Problem& problem);
/// The title and the message.
std::string inOneLine(const Problem& problem);

} // namespace warptally
