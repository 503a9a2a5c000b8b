#include "app/cli/commands.h"
#include "app/cli/machine_report.h"
#include "app/cli/terminal.h"

namespace warptally {
namespace {

Command listing(Options& options, decltype(&methodsReport) report) {
    const auto destination = std::make_shared<Destination>();
    destination->addOptions(options, false);
    return
        [destination, report](Engine& engine) { destination->deliver(report(engine.cards(), destination->format())); };
}

} // namespace

Command methodsCommand(Options& options) {
    return listing(options, methodsReport);
}

Command formatsCommand(Options& options) {
    const auto destination = std::make_shared<Destination>();
    destination->addOptions(options, false);
    return [destination](Engine& /*engine*/) { destination->deliver(formatsReport(destination->format())); };
}

Command devicesCommand(Options& options) {
    return listing(options, devicesReport);
}

} // namespace warptally
