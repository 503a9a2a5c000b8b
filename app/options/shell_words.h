// Text that is safe to paste into a shell.
#pragma once

#include "engine/core/diagnostic.h"

#include <string>

namespace warptally {

/// One word of a shell command, whatever it holds.
std::string shellWord(const std::string& text);

/// An error or a notice, with its option and its remedies as flags.
std::string inFlags(const Diagnostic& diagnostic);

} // namespace warptally
