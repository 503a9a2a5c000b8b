// Judges kernel files, and makes a method of one for the other commands.
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/kernel_options.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/kernel_file/kernel_method.h"
#include "engine/report/kernel_report.h"

#include <fmt/format.h>

#include <mutex>

namespace warptally {
namespace {

void parseLimit(const std::string& text, Assignment& assignment) {
    const std::size_t equals = text.find('=');
    const std::string id = text.substr(0, equals);
    if (equals == std::string::npos || std::ranges::count(allCounters(), id, &CounterInfo::id) == 0) {
        std::string known;
        for (const CounterInfo& counter : allCounters()) {
            known.append(" ").append(counter.id);
        }
        throw UsageError(fmt::format("'{}' is not of the form COUNTER=N. The counters are{}.", text, known));
    }
    assignment.limits[id] = static_cast<std::int64_t>(parseCount(text.substr(equals + 1), INT64_MAX));
}

class Grading {
public:
    void addOptions(Options& options) {
        options.value("FILE", "...", "Kernel files", [this](const std::string& path) {
            m_kernels.push_back({path, {}});
        });
        addHistogramOptions(options, m_fixed);
        options.group("Assignment");
        options.value("--limit", "COUNTER=N...",
                      "The most that a counter of explain may be, such as global_atomics=1024",
                      [this](const std::string& text) { parseLimit(text, m_assignment); });
        options.value("--samples", "N", "The counters are taken on this many random samples; by default, 16384",
                      [this](const std::string& text) {
                          m_assignment.samples = parseCount(text, 1 << 22);
                          m_assignment.samples == 0 ? throw UsageError("there must be at least 1.") : void();
                      });
        options.value("--seed", "N", "Of the inputs; by default, 1",
                      [this](const std::string& text) { m_assignment.seed = parseCount(text); });
        m_destination.addOptions(options, true);
    }

    void run(Engine& engine) {
        if (m_kernels.empty()) {
            throw UsageError("kernel needs at least one FILE.cu.");
        }
        const std::optional<KernelHistogram> fixed = histogramOf(m_fixed);
        std::vector<std::string> paths(m_kernels.size());
        std::ranges::transform(m_kernels, paths.begin(), &JudgedFile::path);
        m_destination.prepare(paths);
        judgeAll(engine, fixed);
        m_destination.deliver(kernelReport(m_kernels, m_destination.format()));
        const auto failures =
            std::ranges::count_if(m_kernels, [](const JudgedFile& each) { return !each.judgement.passes(); });
        if (failures != 0) {
            throw Error(fmt::format("{} of {} {}.", failures, counted(m_kernels.size(), "file"),
                                    failures == 1 ? "fails" : "fail"));
        }
    }

private:
    void judgeAll(Engine& engine, const std::optional<KernelHistogram>& fixed) {
        ProgressLine progress;
        std::mutex mutex;
        std::size_t done = 0;
        parallelFor(m_kernels.size(), [&](std::size_t index, unsigned /*worker*/) {
            auto& [path, judgement] = m_kernels[index];
            KernelFile file;
            if (const std::optional<Diagnostic> failure =
                    attempt([&, &path = path] { file = kernelFileOf(path, readKernelText(path), fixed); })) {
                file.problem = {Problem::Compile, 0, printable(failure->text)};
            }
            judgement = engine.judge(file, m_assignment, {});
            judgement.kernel.reset(); // Hundreds of them would add up.
            const std::scoped_lock lock(mutex);
            ++done;
            progress.show(fmt::format("judged {} of {}", done, m_kernels.size()),
                          static_cast<double>(done) / static_cast<double>(m_kernels.size()));
        });
    }

    std::vector<JudgedFile> m_kernels;
    CountOptions m_fixed;
    Assignment m_assignment;
    Destination m_destination;
};

} // namespace

Command kernelCommand(Options& options) {
    const auto grading = std::make_shared<Grading>();
    grading->addOptions(options);
    return [grading](Engine& engine) { grading->run(engine); };
}

void addKernelFileOption(Options& options, CountOptions& count) {
    options.value("--kernel", "FILE.cu", "Your own kernel, as a method",
                  [&count](const std::string& path) { count.kernelFile = path; });
}

Judgement useKernelFile(Engine& engine, CountOptions& count) {
    if (!count.kernelFile) {
        return {};
    }
    if (count.method != "auto") {
        throw UsageError("--kernel is the method. Leave out --method.");
    }
    const std::string& path = *count.kernelFile;
    const KernelFile file = kernelFileOf(path, readKernelText(path));
    Judgement judgement = engine.judge(file, {}, {});
    if (!judgement.kernel) {
        throw FileError(path, inOneLine(judgement.problems[0]));
    }
    count.method = addKernelMethod(file.name, judgement);
    if (count.bins == BinOptions{} && !count.automaticBins) {
        count.bins = optionsFor(file.histogram.bins);
    }
    // Raw data is taken as the kernel's type.
    if (count.file.raw.forced && !count.file.raw.type) {
        count.file.raw.type = file.histogram.type;
    }
    return judgement;
}

} // namespace warptally
