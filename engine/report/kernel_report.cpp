#include "engine/report/kernel_report.h"

#include "engine/core/wording.h"
#include "engine/report/json.h"

#include <fmt/format.h>

namespace warptally {
namespace {

const char* verdictOf(const Judgement& judgement) {
    return judgement.passes() ? "pass" : "fail";
}

Json kernelJson(const JudgedFile& file) {
    const Judgement& judgement = file.judgement;
    const auto lineOrNull = [](unsigned line) { return line == 0 ? Json() : Json(line); };
    Json json{{"file", file.path},
              {"verdict", verdictOf(judgement)},
              {"compiler", judgement.compiler},
              {"inputs", judgement.trials},
              {"samples", judgement.costs ? Json(judgement.measuredOn.samples) : Json()},
              {"counters", judgement.costs ? countersJson(judgement.costs->outcome.total) : Json()},
              {"problems", Json::array()},
              {"advice", Json::array()}};
    for (const TriedProblem& problem : judgement.problems) {
        json["problems"].push_back({{"kind", nameOf(problem.kind)},
                                    {"line", lineOrNull(problem.line)},
                                    {"other_line", lineOrNull(problem.otherLine)},
                                    {"message", problem.message},
                                    {"hint", problem.hint.empty() ? Json() : Json(problem.hint)},
                                    {"input", problem.trial ? Json(problem.trial->description()) : Json()},
                                    {"step", problem.step ? Json(*problem.step + 1) : Json()}});
    }
    for (const Advice& advice : judgement.advice) {
        json["advice"].push_back({{"line", advice.line}, {"title", advice.title}, {"message", advice.text}});
    }
    return json;
}

std::string csvOf(const std::vector<JudgedFile>& files) {
    std::string text = "file,verdict,kind,line,message";
    for (const CounterInfo& counter : allCounters()) {
        text.append(",").append(counter.id);
    }
    for (const auto& [path, judgement] : files) {
        const Problem* const first = judgement.passes() ? nullptr : &judgement.problems.front();
        text += fmt::format("\n{},{},{},{},{}", csvText(path), verdictOf(judgement),
                            first != nullptr ? nameOf(first->kind) : "",
                            first != nullptr && first->line != 0 ? std::to_string(first->line) : "",
                            first != nullptr ? csvText(first->message) : "");
        for (const CounterInfo& counter : allCounters()) {
            text += "," + (judgement.costs ? std::to_string(judgement.costs->outcome.total.*counter.field) : "");
        }
    }
    return text + "\n";
}

std::string diagnosisOf(const JudgedFile& file) {
    const Judgement& judgement = file.judgement;
    std::string text = printable(file.path) +
                       (judgement.passes() ? " passes on " + counted(judgement.trials, "input") + ".\n" : " fails.\n");
    for (const TriedProblem& problem : judgement.problems) {
        const bool namesInput = !problem.trial || problem.line == 0 || problem.kind == Problem::OverLimit ||
                                problem.kind == Problem::Launch;
        text += fmt::format("\n  {}{}\n    {}\n", titleOf(problem),
                            namesInput ? "" : ", on " + problem.trial->description(), printable(problem.message));
        text += problem.hint.empty() ? "" : "    " + problem.hint + "\n";
    }
    for (const Advice& advice : judgement.advice) {
        text += fmt::format("\n  {} on line {}\n    {}\n", advice.title, advice.line, advice.text);
    }
    return text;
}

std::string textOf(const std::vector<JudgedFile>& files) {
    std::vector<TextRow> rows{{"File", "Verdict"}};
    std::string details;
    for (const JudgedFile& file : files) {
        const Judgement& judgement = file.judgement;
        rows.push_back({file.path, verdictOf(judgement)});
        details += files.size() == 1 || !judgement.passes() ? diagnosisOf(file) + "\n" : "";
    }
    for (const CounterInfo& counter : allCounters()) {
        if (counter.field != &Counters::sectors && counter.field != &Counters::barriers &&
            counter.field != &Counters::lostUpdates) {
            rows[0].emplace_back(counter.name);
            for (std::size_t row = 1; const JudgedFile& file : files) {
                rows[row++].push_back(
                    file.judgement.costs ? readable(file.judgement.costs->outcome.total.*counter.field) : "");
            }
        }
    }
    const auto measured =
        std::ranges::find_if(files, [](const JudgedFile& file) { return file.judgement.costs.has_value(); });
    if (files.size() == 1 && !files[0].judgement.passes()) {
        return diagnosisOf(files[0]);
    }
    return details + textTable(rows, "llrrrrr") +
           (measured == files.end()
                ? ""
                : "The counters are emulated, on " + measured->judgement.measuredOn.description() + ".\n");
}

} // namespace

std::string kernelReport(const std::vector<JudgedFile>& files, ReportFormat format) {
    if (format != ReportFormat::Json) {
        return format == ReportFormat::Csv ? csvOf(files) : textOf(files);
    }
    Json all = Json::array();
    std::ranges::transform(files, std::back_inserter(all), kernelJson);
    return jsonText({{"schema", 1}, {"kernels", all}});
}

} // namespace warptally
