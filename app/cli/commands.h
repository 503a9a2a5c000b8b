#pragma once

#include "app/options/option_parser.h"
#include "engine/run/engine.h"

namespace warptally {

/// Does the command's work once its options are parsed. Throws Error.
using Command = std::function<void(Engine&)>;

// Each adds its options, and returns what will act on them.
Command countCommand(Options& options);
Command benchCommand(Options& options);
Command explainCommand(Options& options);
Command mergeCommand(Options& options);
Command tensorsCommand(Options& options);
Command generateCommand(Options& options);
Command methodsCommand(Options& options);
Command formatsCommand(Options& options);
Command devicesCommand(Options& options);

} // namespace warptally
