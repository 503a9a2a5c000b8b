#include "engine/kernel_file/judge.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "kernels/emulator/emulated_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warptally {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kindNames{
    {{"compile", "Does not compile"},
     {"launch", "Launch refused"},
     {"unsupported", "Not supported"},
     {"barrier", "Threads do not meet"},
     {"race", "Race"},
     {"uninitialised", "Uninitialised memory"},
     {"out_of_bounds", "Out of bounds"},
     {"misaligned", "Misaligned access"},
     {"no_end", "No end"},
     {"wrong_counts", "Wrong counts"},
     {"over_limit", "Over the limit"}}};

const char* hintForCounts(std::uint64_t total, std::uint64_t samples) {
    return total == 0 && samples > 32 ? "Nothing reaches the result. Check that every count, also the last of a run, "
                                        "is added to out, and the order of the arguments in the launch line."
           : total < samples
               ? "Check that the threads cover every sample: the last few that do not fill a word or a block, and "
                 "those beyond the grid. Check too that every bin is merged, and that no counter overflows."
           : total > samples
               ? "Some samples are counted more than once, or a counter does not start at zero. A grid-stride "
                 "loop moves on by gridDim.x * blockDim.x."
               : "Every sample is counted, but some in the wrong bin. Check how a sample is read, and that its bin "
                 "follows the histogram line.";
}

std::optional<Problem> wrongCountsOf(const std::vector<std::uint32_t>& counts, const TraceInput& input,
                                     const Trial& trial) {
    const Histogram right = countOnCpu(input.view(), input.bins);
    std::string first;
    std::uint64_t wrong = 0;
    for (unsigned bin = 0; bin < counts.size(); ++bin) {
        if (counts[bin] != right.counts(0)[bin] && ++wrong <= 3) {
            first += fmt::format("{}bin {} has {} and should have {}", wrong == 1 ? "" : "; ", bin,
                                 grouped(counts[bin]), grouped(right.counts(0)[bin]));
        }
    }
    if (wrong == 0) {
        return std::nullopt;
    }
    const std::uint64_t total = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    return Problem{Problem::WrongCounts, 0,
                   fmt::format("On {}, {}.{} The counts add up to {}.", trial.description(), first,
                               wrong > 3 ? fmt::format(" In all, {} differ.", counted(wrong, "bin")) : "",
                               grouped(total)),
                   hintForCounts(total, trial.samples)};
}

std::optional<Problem> wrongWinnerOf(const kernels::ptx::Run& run, const Trial& trial) {
    const auto right = static_cast<std::uint32_t>(std::ranges::max_element(run.counts) - run.counts.begin());
    const std::uint32_t given = run.firstScratchWord.value_or(UINT32_MAX);
    if (given == right) {
        return std::nullopt;
    }
    const bool isBin = given < run.counts.size();
    return Problem{
        Problem::WrongCounts, 0,
        fmt::format("On {}, the counts are right, and the tallest is bin {}, with {}. {}", trial.description(), right,
                    grouped(run.counts[right]),
                    isBin ? fmt::format("The kernel names bin {}, with {}.", given, grouped(run.counts[given]))
                          : "The first word of scratch memory holds no bin's number."),
        isBin && run.counts[given] == run.counts[right] ? "In a tie, the lower bin wins."
                                                        : "A count and the number of its bin must travel together."};
}

class Judge {
public:
    Judge(Judgement& judgement, const Assignment& assignment, std::stop_token stop)
        : m_judgement(judgement), m_kernel(*judgement.kernel), m_assignment(assignment), m_stop(std::move(stop)) {}

    /// Short inputs come first, because their steps are easy to follow. Long ones wait until those are right.
    void run() {
        using enum Trial::Pattern;
        const std::uint64_t block = firstLaunchFor(1000).block.size();
        const std::uint64_t bins = m_kernel.file().histogram.bins.size();
        const std::uint64_t fixedCost = attempt({block + 1});
        for (const Trial& trial : {Trial{1},
                                   {std::max<std::uint64_t>(block, 3) - 1},
                                   {block},
                                   {2 * block + 3, UpperHalf},
                                   {3 * block + 5, Lowest}}) {
            attempt(trial);
        }
        // So few samples make ties.
        for (std::uint64_t few = 2; few < 10 && m_kernel.file().histogram.findsTallest; ++few) {
            attempt({few});
        }
        constexpr std::uint64_t ragged = 4099;
        const std::uint64_t costOfSample = (std::max(attempt({ragged}), fixedCost) - fixedCost) / ragged + 1;
        attempt({2053, Runs});
        const std::uint64_t most = std::clamp<std::uint64_t>(5'000'000 / costOfSample, ragged, 1'200'000);
        const kernels::ptx::Launch largest = firstLaunchFor(std::uint64_t{1} << 30);
        const std::uint64_t threads = std::min(largest.grid.size(), most) * largest.block.size();
        const std::uint64_t overflowing = std::max(256 * threads, 65'536 * threads / largest.block.size()) + 1;
        // More than the grid has threads, more than narrow counters hold, and a grid as large as a card's.
        for (Trial trial : {Trial{std::max(4 * bins, ragged), Ramp},
                            {threads < most ? 2 * threads + 37 : 20'011},
                            {overflowing <= most ? overflowing : 70'001, Highest},
                            {20'011, Runs, 132}}) {
            trial.samples = std::min(trial.samples, most);
            if (m_judgement.passes()) {
                attempt(trial);
            }
        }
        if (!has(Problem::NoEnd)) {
            measure();
            tryUpperEnd();
        }
        std::ranges::stable_sort(m_judgement.problems, {}, &Problem::kind);
        // What follows from another problem needs no remedy of its own.
        for (TriedProblem& problem : m_judgement.problems) {
            if (problem.kind == Problem::WrongCounts && m_judgement.problems[0].kind != Problem::WrongCounts) {
                problem.hint.clear();
            }
        }
    }

private:
    /// Where the launch is refused, which the trials then report, a stand-in with blocks of 256 threads.
    kernels::ptx::Launch firstLaunchFor(std::uint64_t samples) const {
        try {
            return m_kernel.jobFor(samples, kernels::emulator::emulatedProperties()).launches.front();
        } catch (const Fault&) {
            return {.kernel = {}, .block = {{256, 1, 1}}};
        }
    }

    kernels::ptx::Run emulate(std::span<const std::byte> samples, unsigned sms) const {
        DeviceProperties device = kernels::emulator::emulatedProperties();
        device.smCount = sms;
        return m_kernel.emulate(samples, device, {.poll = [this] { throwIfStopped(m_stop); }});
    }

    bool has(Problem::Kind kind) const { return std::ranges::count(m_judgement.problems, kind, &Problem::kind) != 0; }

    void note(const Problem& problem, const Trial& trial) {
        constexpr std::ptrdiff_t mostOfOneKind = 3;
        const auto isSame = [&](const Problem& known) {
            return known.kind == problem.kind &&
                   std::minmax(known.line, known.otherLine) == std::minmax(problem.line, problem.otherLine);
        };
        std::vector<TriedProblem>& all = m_judgement.problems;
        if (std::ranges::none_of(all, isSame) &&
            std::ranges::count(all, problem.kind, &Problem::kind) < mostOfOneKind) {
            all.push_back({problem, trial});
        }
    }

    /// Returns its cost, in units of about the time of one instruction.
    std::uint64_t attempt(Trial trial) {
        if (has(Problem::NoEnd) || has(Problem::Unsupported)) {
            return 0;
        }
        trial.seed = m_assignment.measuredOn.seed;
        trial.pattern = m_kernel.file().histogram.distribution ? Trial::Random : trial.pattern;
        const TraceInput input = inputOf(trial, m_kernel.file().histogram);
        const kernels::ptx::Run run = emulate(input.data, trial.sms);
        noteAll(run, input, trial);
        return run.instructions + run.accesses / 2;
    }

    void noteAll(const kernels::ptx::Run& run, const TraceInput& input, const Trial& trial) {
        ++m_judgement.trials;
        for (const Problem& problem : run.problems) {
            note(problem, trial);
        }
        std::optional<Problem> wrong = run.finished ? wrongCountsOf(run.counts, input, trial) : std::nullopt;
        if (run.finished && !wrong && m_kernel.file().histogram.findsTallest) {
            wrong = wrongWinnerOf(run, trial);
        }
        const bool lacksCause = !run.finished || (wrong && run.problems.empty());
        for (const Problem& suspicion : lacksCause ? run.suspicions : std::vector<Problem>()) {
            note(suspicion, trial);
        }
        if (wrong) {
            note(*wrong, trial);
        }
    }

    /// Rounding may lift the last float of the range into a bin that is not there. Few inputs have that value, so it is
    /// only advice.
    void tryUpperEnd() {
        const KernelHistogram& histogram = m_kernel.file().histogram;
        const std::optional<std::uint64_t> end = firstKeyFrom(histogram.type, histogram.bins.high());
        if (!isFloat(histogram.type) || !end || !m_judgement.passes()) {
            return;
        }
        const std::uint64_t bits = encodingOf(histogram.type).bitsOf(*end - 1);
        const kernels::ptx::Run run =
            emulate(std::as_bytes(std::span(&bits, 1)).first(bytesOf(histogram.type)), Trial().sms);
        if (run.counts.back() != 1) {
            const unsigned line = run.problems.empty() ? directivesIn(m_kernel.file().text, "launch").front().line
                                                       : run.problems.front().line;
            m_judgement.advice.insert(
                m_judgement.advice.begin(),
                {line, "Rounding at the upper end",
                 fmt::format("{} is inside the range, but does not reach the last bin. Clamp the bin to {}.",
                             readable(valueOfKey(histogram.type, *end - 1), 9), histogram.bins.size() - 1)});
        }
    }

    void measure() {
        const Trial trial = m_judgement.measuredOn = m_assignment.measuredOn;
        const TraceInput input = inputOf(trial, m_kernel.file().histogram);
        Explanation costs = explain({.kernel = m_kernel.file().name, .own = m_judgement.kernel}, input, m_stop);
        noteAll(costs.outcome.run.value(), input, trial);
        if (!costs.outcome.run->finished) {
            return;
        }
        m_judgement.advice = m_judgement.passes() ? adviceFor(m_kernel, costs, trial.samples) : std::vector<Advice>();
        for (const CounterInfo& counter : allCounters()) {
            const auto limit = m_assignment.limits.find(std::string(counter.id));
            if (limit != m_assignment.limits.end() && costs.outcome.total.*counter.field > limit->second) {
                const LineCost& worst = costs.lineWithMost(counter.field);
                m_judgement.problems.push_back(
                    {{Problem::OverLimit, worst.site.line,
                      fmt::format("On {} there are {} {}, and the limit is {}. This line has {} of them.",
                                  trial.description(), readable(costs.outcome.total.*counter.field), counter.name,
                                  readable(limit->second), readable(worst.cost.*counter.field))},
                     trial});
            }
        }
        m_judgement.costs = std::move(costs);
    }

    Judgement& m_judgement;
    const CompiledKernel& m_kernel;
    const Assignment& m_assignment;
    std::stop_token m_stop;
};

} // namespace

Judgement judgeKernel(const KernelFile& file, const Assignment& assignment, const Compiler& compiler,
                      const std::stop_token& stop) {
    Judgement judgement{.kernel = {}, .compiler = compiler.name()};
    try {
        const Clock clock;
        judgement.kernel = std::make_shared<CompiledKernel>(file, compiler, stop);
        judgement.compileSeconds = clock.seconds();
        Judge(judgement, assignment, stop).run();
    } catch (const Fault& fault) {
        judgement.kernel.reset();
        judgement.problems = {{fault.problem}};
    }
    return judgement;
}

void addLimit(Assignment& assignment, std::string_view text) {
    const std::size_t equals = text.find('=');
    const auto most = equals == text.npos ? std::nullopt : numberSpelt<std::int64_t>(trimmed(text.substr(equals + 1)));
    if (!most || *most < 0) {
        throw UsageError(fmt::format("'{}' is not of the form COUNTER=N.", text));
    }
    assignment.limits[std::string(counterNamed(trimmed(text.substr(0, equals))).id)] = *most;
}

std::string limitsOf(const Assignment& assignment) {
    std::string text;
    for (const auto& [id, most] : assignment.limits) {
        const std::string_view plural = counterNamed(id).name;
        text += fmt::format("{}{} {}", text.empty() ? "" : " and ", most == 0 ? "no" : "at most " + readable(most),
                            plural.substr(0, plural.size() - (most == 1 ? 1 : 0)));
    }
    return text.empty() ? text : text + " on " + assignment.measuredOn.description();
}

std::string_view nameOf(Problem::Kind kind) {
    return kindNames.at(kind).first;
}

std::string titleOf(const Problem& problem) {
    const auto [first, second] = std::minmax(problem.line, problem.otherLine);
    const std::string place =
        second == 0 ? ""
        : first == 0 || first == second
            ? fmt::format(" on line {}", second)
            : fmt::format(" {} lines {} and {}", problem.kind == Problem::Race ? "between" : "on", first, second);
    const bool isAssertion = problem.kind == Problem::WrongCounts && second != 0;
    return std::string(problem.kind == Problem::Compile && second != 0 ? "Error"
                       : isAssertion                                   ? "Failed assertion"
                                                                       : kindNames.at(problem.kind).second) +
           place;
}

std::string inOneLine(const Problem& problem) {
    return titleOf(problem) + ": " + problem.message;
}

} // namespace warptally
