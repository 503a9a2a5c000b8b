#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"
#include "engine/core/errors.h"
#include "engine/report/explain_report.h"

namespace warptally {

Command explainCommand(Options& options) {
    const auto count = std::make_shared<CountOptions>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "", "The file, or - for standard input",
                  [count](const std::string& path) { count->file.path = path; });
    count->addDataOptions(options);
    options.group("Kernel");
    options.value("--method", "ID", "A GPU method of 'warptally-cli methods'; by default, what auto picks",
                  [count](const std::string& id) { count->method = id; });
    count->addKernelOptions(options);
    destination->addOptions(options, false);
    return [count, destination](Engine& engine) {
        count->requireOneInput("explain");
        validate(count->givenBins());
        destination->prepare({count->file.path});
        const TraceInput input = engine.read({count->source()}, count->bins, {});
        printNotices(count->file.path, input.notices);
        destination->deliver(
            explainReport({count->method, count->settings, count->sharedKilobytes}, input, destination->format()));
    };
}

} // namespace warptally
