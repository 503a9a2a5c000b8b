// The parts of a lesson's Markdown.
#pragma once

#include "engine/learn/lesson.h"

namespace warptally {

/// Follows the fences of Markdown from line to line.
class Fences {
public:
    /// Whether the next line is fenced code, or a fence.
    bool isCode(std::string_view line);

private:
    std::string m_open;
};

/// Throws UsageError. A heading "Exercise" starts one only in a lesson that `hasExercise`.
LessonText splitLessonText(std::span<const std::string> lines, bool hasExercise);

} // namespace warptally
