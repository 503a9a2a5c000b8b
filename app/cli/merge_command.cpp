#include "app/cli/commands.h"
#include "app/cli/count_report.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"
#include "engine/core/errors.h"
#include "engine/saved/merging.h"
#include "engine/saved/values.h"

namespace warptally {

Command mergeCommand(Options& options) {
    const auto paths = std::make_shared<std::vector<std::string>>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "...", "Results of count --format json, with equal bins",
                  [paths](const std::string& path) { paths->push_back(path); });
    const auto shown = std::make_shared<CountOptions>();
    shown->addChannelOption(options);
    shown->addBinOptions(options);
    destination->addOptions(options, true);
    return [paths, destination, shown](Engine& /*engine*/) {
        if (paths->empty()) {
            throw UsageError("merge needs at least one FILE.");
        }
        destination->prepare(*paths);
        const Result result = inBinsOf({.source = FileSource{}, .bins = shown->givenBins(), .channel = shown->channel},
                                       mergeResults(*paths));
        destination->deliver(countReport(result, destination->format()));
    };
}

} // namespace warptally
