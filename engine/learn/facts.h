// The figures in a lesson's text come from its traces, from recorded runs and from the launch planner.
#pragma once

#include "engine/learn/lesson.h"
#include "engine/trace/trace.h"

namespace warptally {

/// Its text with the facts filled in. `traces` are those of its kernels. Throws UsageError for a fact that there is
/// none of, and unless exactly one choice is right.
LessonText readLesson(const Lesson& lesson, std::span<const Trace* const> traces, const RecordedRuns& recorded);

} // namespace warptally
