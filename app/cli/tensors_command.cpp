#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "engine/core/errors.h"
#include "engine/report/tensor_report.h"

namespace warptally {

Command tensorsCommand(Options& options) {
    const auto path = std::make_shared<std::string>();
    const auto destination = std::make_shared<Destination>();
    options.value("FILE", "", "A safetensors, .npz or FITS file", [path](const std::string& text) { *path = text; });
    destination->addOptions(options, true);
    return [path, destination] {
        if (path->empty()) {
            throw UsageError("tensors needs one FILE.");
        }
        destination->prepare({*path});
        const std::shared_ptr<Dataset> first = openSource(FileSource{*path}); // It keeps the copy of a pipe.
        const DatasetInfo& info = first->info();
        if (info.tensors.empty()) {
            throw FileError(*path, "it is read as " + info.format + ", which has no named tensors. Use count.");
        }
        const TensorRows rows = surveyTensors(*path, info.tensors, {});
        for (const TensorRow& row : rows) {
            if (!row.problem.empty()) {
                printMessage(row.problem);
            }
        }
        destination->deliver(tensorReport(rows, destination->format()));
    };
}

} // namespace warptally
