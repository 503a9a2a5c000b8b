#include "engine/learn/lesson.h"

#include "engine/core/errors.h"
#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/measure/presets.h"
#include "engine/run/registry.h"

#include <fmt/format.h>

#include <set>
#include <sstream>

namespace warptally {
namespace {

std::vector<std::string> piecesOf(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    std::istringstream stream(text);
    for (std::string piece; std::getline(stream, piece, separator);) {
        if (!trimmed(piece).empty()) {
            pieces.emplace_back(trimmed(piece));
        }
    }
    return pieces;
}

unsigned wholeNumber(std::string_view text) {
    const auto number = numberSpelt<unsigned>(text);
    if (!number) {
        throw UsageError(fmt::format("'{}' is not a whole number.", text));
    }
    return *number;
}

std::vector<std::string> wordsOf(const std::string& text, std::size_t fewest, std::size_t most, const char* form) {
    std::vector<std::string> words = piecesOf(text, ' ');
    if (words.size() < fewest || words.size() > most) {
        throw UsageError(fmt::format("write it as {}.", form));
    }
    return words;
}

void setInput(Lesson& lesson, const std::string& value) {
    if (value.starts_with("text ")) {
        lesson.input.data = Phrase{value.substr(5)};
        return;
    }
    const std::vector<std::string> words =
        wordsOf(value, 3, 4, "'text PHRASE' or 'DISTRIBUTION TYPE SAMPLES [ALPHABET]'");
    lesson.input.data = Synthetic{distributionNamed(words[0]), sampleTypeNamed(words[1]), wholeNumber(words[2]),
                                  words.size() > 3 ? wholeNumber(words[3]) : 0};
}

void setRace(Lesson& lesson, const std::string& value) {
    const std::size_t colon = std::min(value.find(':'), value.size());
    const std::vector<std::string> words = wordsOf(value.substr(0, colon), 3, 3, "'DISTRIBUTION TYPE BINS: METHOD, …'");
    std::vector<MethodConfig> configs;
    for (const std::string& text : piecesOf(value.substr(std::min(colon + 1, value.size())), ',')) {
        configs.push_back(parseConfig(text));
        methodNamed(configs.back().method).validate(configs.back().settings);
    }
    lesson.race =
        caseInBins(distributionNamed(words[0]), sampleTypeNamed(words[1]), 1 << 30, wholeNumber(words[2]), configs);
}

void setField(Lesson& lesson, const std::string& key, const std::string& value) {
    // "darts" stays for the lessons that teachers have saved. The board shows whenever `generate` runs on darts.
    static const std::map<std::string, Exhibit> exhibits{{"kernels", Exhibit::Kernels},
                                                         {"darts", Exhibit::Kernels},
                                                         {"occupancy", Exhibit::Occupancy},
                                                         {"bus", Exhibit::Bus}};
    if (key == "title" || key == "answer") {
        (key == "title" ? lesson.title : lesson.answer) = value;
    } else if (key == "input") {
        setInput(lesson, value);
    } else if (key == "bins") {
        lesson.input.bins.bins = wholeNumber(value);
    } else if (key == "left" || key == "right") {
        const MethodConfig config = parseConfig(value);
        lesson.experiments.insert(key == "left" ? lesson.experiments.begin() : lesson.experiments.end(),
                                  {config.method, config.settings});
    } else if (key == "start") {
        if (value != "before" && value != "count") {
            throw UsageError("choose count or before.");
        }
        lesson.startsEarly = value == "before";
    } else if (key == "race") {
        setRace(lesson, value);
    } else if (key == "block") {
        const std::vector<std::string> words = wordsOf(value, 3, 3, "'THREADS SHARED_KB REGISTERS'");
        lesson.block = {std::max(wholeNumber(words[0]), 1U), std::size_t{1024} * wholeNumber(words[1]),
                        wholeNumber(words[2])};
    } else if (key == "exhibit" && exhibits.contains(value)) {
        lesson.exhibit = exhibits.at(value);
    } else {
        throw UsageError(key == "exhibit" ? "choose from kernels, occupancy and bus." : "there is no such field.");
    }
}

/// After the heading "Predict" come the question, the choices as a list, and the explanation.
void setTexts(Lesson& lesson, std::span<const std::string> lines) {
    bool predicting = false;
    for (const std::string& line : lines) {
        if (line.starts_with('#') && lowerCase(line).ends_with("# predict")) {
            predicting = true;
        } else if (predicting && trimmed(lesson.explanation).empty() &&
                   (line.starts_with("- ") || line.starts_with("* "))) {
            lesson.choices.emplace_back(trimmed(std::string_view(line).substr(2)));
        } else {
            std::string& ofPrediction = lesson.choices.empty() ? lesson.question : lesson.explanation;
            (predicting ? ofPrediction : lesson.body) += line + "\n";
        }
    }
}

} // namespace

MethodConfig parseConfig(const std::string& text) {
    const std::vector<std::string> words = wordsOf(text, 1, 9, "'METHOD NAME=VALUE …'");
    MethodConfig config{words.front()};
    for (const std::string& word : std::span(words).subspan(1)) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos) {
            throw UsageError(fmt::format("Write '{}' as NAME=VALUE, such as block=64.", word));
        }
        config.settings[word.substr(0, equals)] = wholeNumber(word.substr(equals + 1));
    }
    return config;
}

Lesson parseLesson(std::string_view text, const std::string& path) {
    std::vector<std::string> lines;
    std::istringstream stream{std::string(text)};
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line.erase(line.find_last_not_of(" \t\r") + 1));
    }
    const auto begin = std::ranges::find_if(lines, [](const std::string& line) { return !line.empty(); });
    const auto end = begin == lines.end() ? begin : std::find(begin + 1, lines.end(), "---");
    if (end == lines.end() || *begin != "---") {
        throw FileError(path, "a lesson begins with its fields, between two lines of ---.");
    }
    Lesson lesson;
    std::set<std::string> given;
    for (auto line = begin + 1; line != end; ++line) {
        const std::size_t colon = std::min(line->find(':'), line->size());
        const std::string key = lowerCase(std::string(trimmed(line->substr(0, colon))));
        try {
            if (!key.empty() && !given.insert(key).second) {
                throw UsageError("it is given twice.");
            }
            if (!key.empty()) {
                setField(lesson, key, std::string(trimmed(line->substr(std::min(colon + 1, line->size())))));
            }
        } catch (const UsageError& error) {
            throw FileError(path, fmt::format("line {}, {}: {}", line - lines.begin() + 1, key, error.what()));
        }
    }
    const bool runsKernels = lesson.exhibit == Exhibit::Kernels;
    for (const char* const key :
         {"title", "race", "answer", runsKernels ? "input" : "title", runsKernels ? "left" : "title"}) {
        if (!given.contains(key)) {
            throw FileError(path, fmt::format("this lesson lacks the field '{}'.", key));
        }
    }
    setTexts(lesson, {end + 1, lines.end()});
    if (lesson.choices.size() < 2) {
        throw FileError(path, "a lesson ends with '## Predict', a question, and a list of at least two choices.");
    }
    return lesson;
}

} // namespace warptally
