// What a kernel costs, in all and line by line.
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/report/descriptions.h"
#include "engine/report/json.h"

#include <fmt/format.h>

namespace warptally {
namespace {

std::string explainJson(const TraceInput& input, const Explanation& made) {
    const LaunchPlan& launch = made.outcome.launch;
    Json lines = Json::array();
    for (const LineCost& line : made.lines) {
        lines.push_back({{"file", sourceOf(line.site)},
                         {"line", line.site.line},
                         {"steps", line.steps},
                         {"counters", countersJson(line.cost)}});
    }
    return jsonText({{"schema", 1},
                     {"method", made.outcome.picked},
                     {"device", "Emulator"},
                     {"samples", input.view().samples()},
                     {"bins", input.bins.size()},
                     {"grid", launch.grid},
                     {"block", launch.block.threads},
                     {"shared_bytes", launch.block.sharedBytes},
                     {"steps", made.outcome.steps},
                     {"counters", countersJson(made.outcome.total)},
                     {"lines", lines}});
}

std::string explainText(const TraceInput& input, const Explanation& made) {
    const LaunchPlan& launch = made.outcome.launch;
    const std::string heading =
        fmt::format("{} in the emulator: {} in {}\n{} of {}, {} of shared memory each; {}\n\n", made.outcome.picked,
                    counted(input.view().samples(), "sample"), counted(input.bins.size(), "bin"),
                    counted(launch.grid, "block"), counted(launch.block.threads, "thread"),
                    describeShared(launch.block.sharedBytes), counted(made.outcome.steps, "step"));
    std::vector<TextRow> totals;
    std::vector<TextRow> lines{{"Line", "steps"}};
    for (const LineCost& line : made.lines) {
        lines.push_back({fmt::format("{}:{}", sourceOf(line.site), line.site.line), grouped(line.steps)});
    }
    for (const CounterInfo& counter : allCounters()) {
        const std::int64_t total = made.outcome.total.*counter.field;
        totals.push_back({std::string(counter.name), readable(total), std::string(counter.meaning)});
        for (std::size_t row = 0; row < lines.size() && total != 0; ++row) {
            lines[row].push_back(row == 0 ? std::string(counter.name)
                                          : readable(made.lines[row - 1].cost.*counter.field));
        }
    }
    return heading + textTable(totals, "lrl") + "\n" + textTable(lines, "l" + std::string(lines[0].size() - 1, 'r'));
}

} // namespace

Command explainCommand(Options& options) {
    const auto count = std::make_shared<CountOptions>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "", "The file, or - for standard input",
                  [count](const std::string& path) { count->file.path = path; });
    count->addDataOptions(options);
    options.group("Kernel");
    options.value("--method", "ID", "A GPU method of 'warptally-cli methods'; by default, what auto picks",
                  [count](const std::string& id) { count->method = id; });
    addKernelFileOption(options, *count);
    count->addKernelOptions(options);
    destination->addOptions(options, false);
    return [count, destination](Engine& engine) {
        count->requireOneInput("explain");
        validate(count->givenBins());
        destination->prepare(count->inputs());
        const Judgement judgement = useKernelFile(engine, *count);
        const TraceInput input = engine.read({count->source()}, count->bins, {});
        printNotices(count->file.path, input.notices);
        const Explanation made =
            explain({count->method, count->settings, count->sharedKilobytes, judgement.kernel}, input);
        if (const std::optional<kernels::ptx::Run>& run = made.outcome.run; run && !run->finished) {
            throw FileError(count->kernelFile.value_or(""), inOneLine(run->problems.back()));
        }
        if (!judgement.passes()) {
            printMessage(count->method + " is not right. " + inOneLine(judgement.problems[0]));
        }
        destination->deliver((destination->format() == ReportFormat::Json ? explainJson : explainText)(input, made));
    };
}

} // namespace warptally
