// Judges kernel files, and makes a method of one for the other commands.
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/kernel_options.h"
#include "app/options/lesson_files.h"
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

class Grading {
public:
    void addOptions(Options& options) {
        options.value("FILE", "...", "Kernel files", [this](const std::string& path) {
            m_kernels.push_back({path, {}});
        });
        m_fixed.addTo(options);
        options.group("Assignment");
        options.value("--limit", "COUNTER=N...",
                      "The most that a counter of explain may be, such as global_atomics=1024",
                      [this](const std::string& text) { addLimit(m_assignment, text); });
        options.value("--samples", "N", "The counters are taken on this many random samples; by default, 16384",
                      [this](const std::string& text) {
                          m_assignment.measuredOn.samples = parseCount(text, maxMeasuredSamples);
                          if (m_assignment.measuredOn.samples == 0) {
                              throw UsageError("there must be at least 1.");
                          }
                      });
        options.value("--seed", "N", "Of the inputs; by default, 1",
                      [this](const std::string& text) { m_assignment.measuredOn.seed = parseCount(text); });
        options.value("--lesson", "FILE.md", "The assignment is this lesson's exercise",
                      [this](const std::string& path) { m_lesson = path; });
        options.group("Compiling");
        options.value("--ptx", "OUT", "Write the PTX of one file, and judge nothing",
                      [this](const std::string& path) { m_ptx = path; });
        m_destination.addOptions(options, true);
    }

    void run(Engine& engine) {
        if (m_kernels.empty()) {
            throw UsageError("kernel needs at least one FILE.cu.");
        }
        if (m_ptx) {
            writePtx(*m_ptx);
            return;
        }
        const std::optional<KernelHistogram> fixed = m_lesson ? takeExercise(*m_lesson) : m_fixed.histogram();
        std::vector<std::string> paths(m_kernels.size());
        std::ranges::transform(m_kernels, paths.begin(), &JudgedFile::path);
        paths.push_back(m_lesson.value_or(""));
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
    void writePtx(const std::string& target) const {
        const std::string& path =
            m_kernels.size() == 1 ? m_kernels[0].path : throw UsageError("--ptx takes one FILE.cu.");
        OutputFile file(target, {path});
        try {
            file.write(CompiledKernel(kernelFileOf(path, readKernelText(path)), findCompiler()).file().ptx);
        } catch (const Fault& fault) {
            throw FileError(path, inOneLine(fault.problem));
        }
        file.commit();
    }

    KernelHistogram takeExercise(const std::string& path) {
        if (m_fixed.histogram() || !m_assignment.limits.empty() ||
            m_assignment.measuredOn.samples != Assignment().measuredOn.samples) {
            throw UsageError("--lesson has its own type, bins, limits and samples. Leave those out, or leave it out.");
        }
        const std::optional<Exercise> exercise = loadLesson(path).exercise;
        if (!exercise) {
            throw FileError(path, "this lesson has no exercise.");
        }
        const std::uint64_t seed = m_assignment.measuredOn.seed;
        m_assignment = exercise->assignment;
        m_assignment.measuredOn.seed = seed;
        return exercise->start.histogram;
    }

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
    HistogramOptions m_fixed;
    std::optional<std::string> m_lesson;
    std::optional<std::string> m_ptx;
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
