#include "engine/learn/markdown.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <utility>

namespace warptally {
namespace {

bool isHeading(const std::string& line, const std::string& name) {
    return line.starts_with('#') && lowerCase(line).ends_with("# " + name);
}

/// Takes a line that starts an item of a list, or that is indented and so goes on with the last.
bool addToList(std::vector<std::string>& items, const std::string& line, bool followsItem) {
    if (line.starts_with("- ") || line.starts_with("* ")) {
        items.emplace_back(trimmed(std::string_view(line).substr(2)));
        return true;
    }
    if (followsItem && line.starts_with("  ")) {
        items.back().append(" ").append(trimmed(line));
        return true;
    }
    return false;
}

/// Choices may be a task list, in which the right one is ticked.
void findMarkedChoice(LessonText& text) {
    for (std::size_t index = 0; index < text.choices.size(); ++index) {
        std::string& choice = text.choices[index];
        const bool isMarked = lowerCase(choice).starts_with("[x] ");
        if (isMarked && std::exchange(text.rightChoice, index)) {
            throw UsageError("only one choice may be marked with [x].");
        }
        choice.erase(0, isMarked || choice.starts_with("[ ] ") ? 4 : 0);
    }
}

} // namespace

bool Fences::isCode(std::string_view line) {
    line = trimmed(line);
    const std::string_view fence = line.substr(0, line.find_first_not_of(line.starts_with('~') ? '~' : '`'));
    if (!m_open.empty()) {
        m_open = fence == line && fence.starts_with(m_open) ? "" : m_open;
        return true;
    }
    m_open = fence.size() >= 3 && line.find('`', fence.size()) == line.npos ? fence : "";
    return !m_open.empty();
}

LessonText splitLessonText(std::span<const std::string> lines, bool hasExercise) {
    LessonText text;
    std::string* part = &text.body;
    Fences fences;
    bool followsItem = false;
    for (const std::string& line : lines) {
        const bool isProse = !fences.isCode(line);
        const bool takesChoices =
            part == &text.question || (part == &text.explanation && !text.choices.empty() && trimmed(*part).empty());
        followsItem = isProse && ((takesChoices && addToList(text.choices, line, followsItem)) ||
                                  (part == &text.task && addToList(text.hints, line, followsItem)));
        if (followsItem) {
            part = takesChoices ? &text.explanation : part;
        } else if (isProse && isHeading(line, "predict")) {
            part = text.choices.empty() ? &text.question : part;
        } else if (isProse && part == &text.question && isHeading(line, "answer")) {
            part = &text.explanation;
        } else if (isProse && hasExercise && isHeading(line, "exercise")) {
            part = &text.task;
        } else {
            *part += line + "\n";
        }
    }
    if (text.choices.size() == 1 || (!trimmed(text.question).empty() && !text.hasQuestion())) {
        throw UsageError(
            "after '## Predict' come a question, and then a list of at least two choices, or '## Answer'.");
    }
    findMarkedChoice(text);
    return text;
}

} // namespace warptally
