#pragma once

#include "app/options/count_options.h"
#include "engine/report/text_table.h"
#include "engine/run/engine.h"

namespace warptally {

/// Does the command's work once its options are parsed. Throws Error.
using Command = std::function<void(Engine&)>;
using Listing = std::string (*)(Engine&, ReportFormat);

// Each adds its options, and returns what will act on them.
Command countCommand(Options& options);
Command overviewCommand(Options& options);
Command jointCommand(Options& options);
Command benchCommand(Options& options);
Command explainCommand(Options& options);
Command kernelCommand(Options& options);
Command mergeCommand(Options& options);
Command tensorsCommand(Options& options);
Command generateCommand(Options& options);
Command listingCommand(Listing report, Options& options);

std::string methodsReport(Engine& engine, ReportFormat format);
std::string formatsReport(Engine& engine, ReportFormat format);
std::string devicesReport(Engine& engine, ReportFormat format);

void addKernelFileOption(Options& options, CountOptions& count);
/// Where a kernel file was given: judges it, and makes it the method, with its bins unless others were given. Throws
/// FileError where it does not compile.
Judgement useKernelFile(Engine& engine, CountOptions& count);

/// What `generate` and `bench` both take to describe synthetic data.
void addRecipeOptions(Options& options, Synthetic& data);

} // namespace warptally
