#include "engine/learn/lesson.h"

#include "engine/core/errors.h"
#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/kernel_file/kernel_method.h"
#include "engine/learn/markdown.h"
#include "engine/measure/presets.h"
#include "engine/run/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::size_t choiceOf(const std::string& value, std::initializer_list<const char*> choices) {
    const auto* const found = std::ranges::find(choices, value);
    return found != choices.end() ? static_cast<std::size_t>(found - choices.begin())
                                  : throw UsageError(fmt::format("choose from {}.", fmt::join(choices, ", ")));
}

/// Sets a lesson's fields. Everything throws UsageError, and for a kernel file FileError.
class Fields {
public:
    Fields(Lesson& lesson, const KernelReader& readKernel) : m_lesson(lesson), m_readKernel(readKernel) {}

    void set(const std::string& key, const std::string& value) {
        static const std::map<std::string, std::string Lesson::*> texts{{"title", &Lesson::title},
                                                                        {"answer", &Lesson::answer},
                                                                        {"replaces", &Lesson::replaces},
                                                                        {"racy", &Lesson::racy}};
        static const std::map<std::string, void (Fields::*)(const std::string&)> others{
            {"exhibit", &Fields::setExhibit}, {"picture", &Fields::setPicture},
            {"block", &Fields::setBlock},     {"input", &Fields::setInput},
            {"bins", &Fields::setBins},       {"sms", &Fields::setSms},
            {"left", &Fields::setLeft},       {"right", &Fields::setRight},
            {"tuned", &Fields::setTuned},     {"counters", &Fields::setCounters},
            {"start", &Fields::setStart},     {"race", &Fields::setRace},
            {"speeds", &Fields::setSpeeds},   {"exercise", &Fields::setExercise},
            {"limits", &Fields::setLimits},   {"limits on", &Fields::setMeasuredInput}};
        if (!texts.contains(key) && !others.contains(key)) {
            throw UsageError("there is no such field.");
        }
        if (!m_given.insert(key).second) {
            throw UsageError("it is given twice.");
        }
        if (texts.contains(key)) {
            m_lesson.*texts.at(key) = value;
        } else {
            (this->*others.at(key))(value);
        }
    }

    /// Returns the name of a field that the others call for, and that is missing.
    std::optional<std::string> finish() {
        const auto has = [this](const char* key) { return m_given.contains(key); };
        if (!has("exhibit") && !has("left") && !has("right") && !has("input") && !has("exercise")) {
            m_lesson.exhibit = has("picture") ? Exhibit::Picture : Exhibit::None;
        }
        if (m_lesson.exercise) {
            m_lesson.exercise->assignment = m_assignment;
        }
        const bool steps =
            m_lesson.exhibit == Exhibit::Kernels && (!has("exercise") || has("left") || has("right") || has("tuned"));
        for (const auto& [key, isNeeded] : {std::pair("title", true),
                                            {"input", steps},
                                            {"left", steps},
                                            {"exercise", has("limits") || has("limits on")}}) {
            if (isNeeded && !has(key)) {
                return key;
            }
        }
        return std::nullopt;
    }

private:
    KernelFile fileNamed(const std::string& name) const {
        return name.find('/') == name.npos
                   ? m_readKernel(name)
                   : throw UsageError("a kernel file lies beside the lesson. Give only its name.");
    }

    static Experiment methodOf(const std::string& text) {
        const MethodConfig config = parseConfig(text);
        return {config.method, config.settings};
    }

    LessonKernel kernelOf(const std::string& text) const {
        return text.ends_with(".cu") ? LessonKernel(fileNamed(text)) : methodOf(text);
    }

    void setLeft(const std::string& value) { m_lesson.kernels.insert(m_lesson.kernels.begin(), kernelOf(value)); }
    void setRight(const std::string& value) { m_lesson.kernels.push_back(kernelOf(value)); }
    void setTuned(const std::string& value) { m_lesson.tuned = methodOf(value); }
    void setPicture(const std::string& value) { m_lesson.picture = value; }
    void setBins(const std::string& value) { m_lesson.input.bins.bins = wholeNumber(value); }
    void setSpeeds(const std::string& value) { m_lesson.speedsWait = choiceOf(value, {"before", "after"}) == 1; }
    void setExercise(const std::string& value) { m_lesson.exercise = {fileNamed(value)}; }

    void setSms(const std::string& value) {
        m_lesson.input.sms = wholeNumber(value);
        if (m_lesson.input.sms == 0 || m_lesson.input.sms > 1024) {
            throw UsageError("it is from 1 to 1,024.");
        }
    }

    /// Saved lessons may say "darts", which means "kernels": the dartboard shows whenever the input is darts.
    void setExhibit(const std::string& value) {
        m_lesson.exhibit =
            static_cast<Exhibit>(choiceOf(value == "darts" ? "kernels" : value, {"kernels", "occupancy", "bus"}));
    }

    void setBlock(const std::string& value) {
        const std::vector<std::string> words = wordsOf(value, 3, 3, "'THREADS SHARED_KB REGISTERS'");
        m_lesson.block = {std::max(wholeNumber(words[0]), 1U), std::size_t{1024} * wholeNumber(words[1]),
                          wholeNumber(words[2])};
    }

    void setInput(const std::string& value) {
        if (value.starts_with("text ")) {
            m_lesson.input.data = Phrase{value.substr(5)};
            return;
        }
        const std::vector<std::string> words =
            wordsOf(value, 3, 4, "'text PHRASE' or 'DISTRIBUTION TYPE SAMPLES [ALPHABET]'");
        m_lesson.input.data = Synthetic{distributionNamed(words[0]), sampleTypeNamed(words[1]), wholeNumber(words[2]),
                                        words.size() > 3 ? wholeNumber(words[3]) : 0};
    }

    void setCounters(const std::string& value) {
        for (const std::string& id : piecesOf(value, ',')) {
            m_lesson.counters.emplace_back(counterNamed(id).id);
        }
    }

    void setStart(const std::string& value) {
        m_lesson.opening = value.starts_with("line ") ? Opening{.line = value.substr(5)}
                                                      : Opening{choiceOf(value, {"count", "before", "line TEXT"}) == 1};
    }

    void setLimits(const std::string& value) {
        for (const std::string& limit : piecesOf(value, ',')) {
            addLimit(m_assignment, limit);
        }
    }

    void setMeasuredInput(const std::string& value) {
        const std::vector<std::string> words = wordsOf(value, 2, 2, "'PATTERN SAMPLES'");
        m_assignment.measuredOn = {wholeNumber(words[1]), patternNamed(words[0])};
        if (m_assignment.measuredOn.samples == 0 || m_assignment.measuredOn.samples > maxMeasuredSamples) {
            throw UsageError("there are from 1 to " + counted(maxMeasuredSamples, "sample") + ".");
        }
    }

    /// Kernel files bring their own edges.
    void setRace(const std::string& value) {
        const std::size_t colon = std::min(value.find(':'), value.size());
        const std::vector<std::string> words =
            wordsOf(value.substr(0, colon), 3, 6, "'DISTRIBUTION… TYPE BINS: METHOD, …'");
        const SampleType type = sampleTypeNamed(words.end()[-2]);
        const unsigned bins = wholeNumber(words.back());
        std::vector<MethodConfig> configs;
        for (const std::string& text : piecesOf(value.substr(std::min(colon + 1, value.size())), ',')) {
            if (text.ends_with(".cu")) {
                const KernelHistogram& histogram = m_lesson.racers.emplace_back(fileNamed(text)).histogram;
                if (histogram.type != type || histogram.bins.size() != bins) {
                    throw UsageError(text + " counts " + histogram.description() + ".");
                }
                configs.push_back({text});
            } else {
                configs.push_back(parseConfig(text));
                methodNamed(configs.back().method).validate(configs.back().settings);
            }
        }
        for (const std::string& name : std::span(words).first(words.size() - 2)) {
            BenchCase& race =
                m_lesson.races.emplace_back(caseInBins(distributionNamed(name), type, 1 << 30, bins, configs));
            if (!m_lesson.racers.empty()) {
                const KernelHistogram& histogram = m_lesson.racers.front().histogram;
                race.bins = optionsFor(histogram.bins);
                std::get<Synthetic>(race.source).alphabet = syntheticFor(histogram).alphabet;
            }
        }
    }

    Lesson& m_lesson;
    const KernelReader& m_readKernel;
    Assignment m_assignment;
    std::set<std::string> m_given;
};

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

Lesson parseLesson(std::string_view text, const std::string& path, const KernelReader& readKernel) {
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
    lesson.path = path;
    Fields fields(lesson, readKernel);
    for (auto line = begin + 1; line != end; ++line) {
        const std::size_t colon = std::min(line->find(':'), line->size());
        const std::string key = lowerCase(std::string(trimmed(line->substr(0, colon))));
        if (key.empty()) {
            continue;
        }
        const std::string value(trimmed(line->substr(std::min(colon + 1, line->size()))));
        if (const std::optional<Diagnostic> failure = attempt([&] { fields.set(key, value); })) {
            throw FileError(path, fmt::format("line {}, {}: {}", line - lines.begin() + 1, key, failure->text));
        }
    }
    if (const std::optional<std::string> missing = fields.finish()) {
        throw FileError(path, fmt::format("this lesson lacks the field '{}'.", *missing));
    }
    if (const std::optional<Diagnostic> failure = attempt([&] {
            lesson.text = splitLessonText({end + 1, lines.end()}, lesson.exercise.has_value());
        })) {
        throw FileError(path, failure->text);
    }
    if (!lesson.text.choices.empty() && lesson.answer.empty() != lesson.text.rightChoice.has_value()) {
        throw FileError(path, "either mark the right choice with [x], or name a fact in the field 'answer'.");
    }
    return lesson;
}

std::vector<BenchCase> enterRaces(std::span<const Lesson> lessons) {
    std::vector<BenchCase> cases;
    for (const Lesson& lesson : lessons) {
        for (const KernelFile& file : lesson.racers) {
            addLessonMethod(file, file.name != lesson.racy);
        }
        for (const BenchCase& race : lesson.races) {
            const auto known = std::ranges::find_if(
                cases, [&](const BenchCase& other) { return other.source == race.source && other.bins == race.bins; });
            BenchCase& joined = known != cases.end() ? *known : cases.emplace_back(BenchCase{race.source, race.bins});
            std::ranges::copy_if(race.configs, std::back_inserter(joined.configs), [&](const MethodConfig& config) {
                return std::ranges::count(joined.configs, config) == 0;
            });
        }
    }
    return cases;
}

std::optional<Match> speedsOf(const Lesson& lesson, const BenchCase& race, const RecordedRuns& recorded) {
    const std::optional<Match> own = findMatch(std::span(lesson.speeds.get(), lesson.speeds ? 1 : 0), race);
    return own ? own : findMatch(recorded(), race);
}

} // namespace warptally
