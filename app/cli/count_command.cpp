#include "app/cli/commands.h"
#include "app/cli/count_report.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"

#include "engine/saved/result.h"

namespace warptally {
namespace {

Result countWithProgress(Engine& engine, const Request& request, bool analyze) {
    ProgressLine progress;
    const std::function<void(Result)> show = [&](const Result& partial) {
        progress.show(partial.stage == Stage::FindingRange ? "finding the range" : "counting", partial.progress);
    };
    Result result = engine.count(request, {{}, progress.visible() ? show : nullptr});
    if (analyze && needsData(result.countedData())) {
        progress.show("finding percentiles", 1);
        result.analysis = std::make_shared<Analysis>(engine.analyze(result, {}));
    }
    return result;
}

} // namespace

Command countCommand(Options& options) {
    const auto count = std::make_shared<CountOptions>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "", "The file, or - for standard input",
                  [count](const std::string& path) { count->file.path = path; });
    count->addDataOptions(options);
    count->addMethodOptions(options);
    destination->addOptions(options, true);
    const auto quick = std::make_shared<bool>(false);
    options.flag("--quick", *quick, "Leave out the percentiles and findings that take further passes");
    return [count, destination, quick](Engine& engine) {
        count->requireOneInput("count");
        destination->prepare({count->file.path, count->file.mask.value_or("")});
        const Result result =
            countWithProgress(engine, count->request(), !*quick && destination->format() != ReportFormat::Csv);
        printNotices(result.source.path, result.notices);
        if (result.source.content == Content::Bytes && count->file.raw == RawOptions{} &&
            isSavedResult(count->file.path)) {
            printMessage(count->file.path + ": It looks like a saved result. To print that, use merge.");
        }
        destination->deliver(countReport(result, destination->format()));
    };
}

} // namespace warptally
