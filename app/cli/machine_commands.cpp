#include "app/cli/commands.h"
#include "app/cli/machine_report.h"
#include "app/cli/terminal.h"

namespace warptally {
namespace {

Command listing(Options& options, decltype(&methodsReport) report) {
    const auto destination = std::make_shared<Destination>();
    destination->addOptions(options, false);
    return [destination, report] { destination->deliver(report(kernels::listCards(), destination->format())); };
}

} // namespace

Command methodsCommand(Options& options) {
    return listing(options, methodsReport);
}

Command devicesCommand(Options& options) {
    return listing(options, devicesReport);
}

} // namespace warptally
