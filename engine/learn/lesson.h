// A lesson is a Markdown file. docs/lessons.md describes its form.
#pragma once

#include "engine/learn/lesson_input.h"
#include "engine/measure/bench_run.h"

namespace warptally {

/// The run that gives the speeds of the lessons beside it.
inline constexpr const char* speedsFileName = "speeds.json";

/// What stands beside a lesson's text.
enum class Exhibit { Kernels, Occupancy, Bus, Picture, None };

/// A built-in method, or a kernel file.
using LessonKernel = std::variant<Experiment, KernelFile>;

/// The step at which a kernel is first shown.
struct Opening {
    bool early = false;    ///< One step before its first count.
    std::string line = {}; ///< The first step on the line that has this text, where there is one.
};

struct Exercise {
    KernelFile start;
    Assignment assignment = {};
};

/// Markdown, which may hold `{facts}` until facts.h fills them in.
struct LessonText {
    std::string body;
    std::string question;
    std::vector<std::string> choices; ///< None for a question that is only thought about.
    std::optional<std::size_t> rightChoice;
    std::string explanation;
    std::string task; ///< Of the exercise.
    std::vector<std::string> hints;

    bool hasQuestion() const { return !choices.empty() || !explanation.empty(); }
};

struct Lesson {
    std::string path;
    std::string title;
    LessonText text;
    std::string answer;   ///< A fact, unless a choice is marked. The choice that reads the same is the right one.
    std::string replaces; ///< The key of the question that it had in an earlier version.

    Exhibit exhibit = Exhibit::Kernels;
    std::string picture;
    kernels::BlockNeeds block; ///< For the occupancy calculator.
    LessonInput input;
    std::vector<LessonKernel> kernels; ///< Left, and perhaps right.
    std::optional<Experiment> tuned;
    std::vector<std::string> counters; ///< The ids of those that it teaches. With none, all are shown.
    Opening opening;
    std::optional<Exercise> exercise;

    std::vector<BenchCase> races;   ///< The same methods, on each distribution.
    std::vector<KernelFile> racers; ///< The kernel files among them.
    std::string racy;               ///< The name of one that loses counts on purpose.
    bool speedsWait = false;        ///< They would give the answer away.
    std::shared_ptr<const BenchRun> speeds;
};

/// Reads a kernel file by its name. Throws FileError.
using KernelReader = std::function<KernelFile(const std::string& name)>;

/// `text` is UTF-8. Throws FileError, which names `path` and the line.
Lesson parseLesson(std::string_view text, const std::string& path, const KernelReader& readKernel);

/// From "trish k=63". Throws UsageError.
MethodConfig parseConfig(const std::string& text);

/// Makes methods of the lessons' kernel files, and returns their races, with those on the same data joined.
std::vector<BenchCase> enterRaces(std::span<const Lesson> lessons);

/// Gives the runs that ship, which are slow to read.
using RecordedRuns = std::function<std::span<const BenchRun>()>;

/// From the lesson's own speeds, or else from `recorded`.
std::optional<Match> speedsOf(const Lesson& lesson, const BenchCase& race, const RecordedRuns& recorded);

} // namespace warptally
