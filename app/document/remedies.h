// The engine's remedies in the window's terms: what a button says, and what it does.
#pragma once

#include "engine/run/request.h"

#include <QString>

namespace warptally {

/// Empty where the window cannot follow it.
QString labelOf(const Remedy& remedy);
/// Throws UsageError.
void apply(const Remedy& remedy, Request& request);

/// In every channel.
void leaveOut(const ValueSelection& selection, Request& request);

} // namespace warptally
