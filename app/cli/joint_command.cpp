#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/report/joint_report.h"

namespace warptally {

Command jointCommand(Options& options) {
    using Text = const std::string&;
    const auto count = std::make_shared<CountOptions>();
    const auto request = std::make_shared<JointRequest>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "...", "One file, or two of equal shape", [count](Text path) { count->addPath(path); });
    options.group("Pairs");
    options.value("--x", "NAME", "A channel, column or array of the first file",
                  [request](Text name) { request->pairs.xName = name; });
    options.value("--y", "NAME", "One of the same file, or of the second",
                  [request](Text name) { request->pairs.yName = name; });
    options.flag("--next", request->pairs.withNext, "Pair each sample with the one after it");
    options.group("Bins");
    options.value("--bins", "N[,M]", "Along x and y; by default, as count has them", [request](Text text) {
        const std::vector<std::string> numbers = splitAtCommas(text);
        if (numbers.empty() || numbers.size() > 2) {
            throw UsageError(Option::Bins, "give one number, or two with a comma between them.");
        }
        request->bins[0].bins = parseCount(numbers.front(), maxBins);
        request->bins[1].bins = parseCount(numbers.back(), maxBins);
    });
    for (const std::size_t side : {0, 1}) {
        const std::string axis = side == 0 ? "x" : "y";
        options.value("--" + axis + "-range", "LO:HI", "What the bins of " + axis + " span; by default, the data",
                      [request, side](Text text) { request->bins.at(side).range = parseInterval(text); });
        options.value("--" + axis + "-threshold", "otsu|triangle|NUMBER|P%",
                      "For Manders' coefficients, " + axis + " is present above this; by default, 0",
                      [request, side](Text text) { request->thresholds.at(side) = thresholdRuleSpelt(text); });
    }
    count->addReadingOptions(options);
    count->addCountingOptions(options);
    destination->addOptions(options, true);
    return [count, request, destination](Engine& engine) {
        count->requireOneInput("joint");
        if (count->file.otherPaths.size() > 1) {
            throw UsageError("joint takes one FILE or two.");
        }
        destination->prepare(count->inputs());
        destination->nameHostOf(engine);
        request->counting = count->request();
        request->pairs.x = request->counting.source;
        if (auto* const file = std::get_if<FileSource>(&request->pairs.x);
            file != nullptr && !file->otherPaths.empty()) {
            request->pairs.y = file->only(file->otherPaths.front());
            file->otherPaths.clear();
        }
        const JointResult result = engine.joint(*request, {});
        printNotices(count->sample.value_or(count->file.path), result.notices);
        destination->deliver(jointReport(result, destination->format()));
    };
}

} // namespace warptally
