#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "engine/core/errors.h"
#include "engine/report/entry_report.h"

namespace warptally {

Command tensorsCommand(Options& options) {
    const auto path = std::make_shared<std::string>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "", "A file of several arrays, such as a model",
                  [path](const std::string& text) { *path = text; });
    destination->addOptions(options, true);
    return [path, destination](Engine& engine) {
        if (path->empty()) {
            throw UsageError("tensors needs one FILE.");
        }
        destination->prepare({*path});
        const EntryRows rows = engine.list(*path, {});
        for (const EntryRow& row : rows) {
            if (!row.problem.empty()) {
                printMessage(row.problem);
            }
        }
        destination->deliver(entryReport(rows, destination->format()));
    };
}

} // namespace warptally
