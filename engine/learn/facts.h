// The figures in a lesson's text come from its traces, from recorded runs and from the launch planner.
#pragma once

#include "engine/learn/lesson.h"
#include "engine/trace/trace.h"

namespace warptally {

/// A lesson with its facts filled in.
struct LessonText {
    std::string body;
    std::string question;
    std::vector<std::string> choices;
    std::size_t rightChoice = 0;
    std::string explanation;
};

/// `traces` are those of the lesson's experiments. Throws UsageError for a fact that there is none of, and unless
/// exactly one choice is right.
LessonText readLesson(const Lesson& lesson, std::span<const Trace* const> traces, std::span<const BenchRun> recorded);

} // namespace warptally
