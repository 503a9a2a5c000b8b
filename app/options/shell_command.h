#pragma once

#include "engine/run/request.h"

namespace warptally {

/// One word of a shell command, whatever it holds.
std::string shellWord(const std::string& text);

/// An error or a notice, with its option and its remedies as flags.
std::string inFlags(const Diagnostic& diagnostic);

/// The warptally-cli command that gives this result's counts, from any folder and with or without a GPU.
std::string shellCommand(const Result& result, std::optional<unsigned> channel = {});

} // namespace warptally
