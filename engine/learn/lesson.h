// A lesson is a Markdown file. docs/lessons.md describes its form.
#pragma once

#include "engine/learn/lesson_input.h"
#include "engine/measure/bench_run.h"

namespace warptally {

/// What stands beside a lesson's text.
enum class Exhibit { Kernels, Occupancy, Bus };

/// Its texts may hold `{facts}`, which facts.h fills in.
struct Lesson {
    std::string title;
    std::string body;
    std::string question;
    std::vector<std::string> choices;
    std::string answer; ///< A fact. The choice that reads the same is the right one.
    std::string explanation;

    Exhibit exhibit = Exhibit::Kernels;
    LessonInput input;
    std::vector<Experiment> experiments; ///< Left, and perhaps right.
    bool startsEarly = false;            ///< The kernels are shown a step before their first count, not at it.
    kernels::BlockNeeds block;           ///< For the occupancy calculator.
    BenchCase race;
};

/// `text` is UTF-8. Throws FileError, which names `path` and the line.
Lesson parseLesson(std::string_view text, const std::string& path);

/// From "trish k=63". Throws UsageError.
MethodConfig parseConfig(const std::string& text);

} // namespace warptally
