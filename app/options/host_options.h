#pragma once

#include "app/options/option_parser.h"
#include "engine/remote/host.h"
#include "engine/run/engine.h"
#include "engine/run/session.h"

namespace warptally {

/// Which machine counts.
struct HostOptions {
    Host host; ///< It has no name for this machine.
    bool sends = false;

    void addTo(Options options);
    /// `environment` is for ssh. Throws UsageError.
    std::unique_ptr<Engine> startEngine(FallbackPolicy policy, const std::vector<std::string>& environment = {}) const;
};

/// The options that make a command use this engine's machine, with a space before them. `source` is what it reads.
std::string hostWords(Engine& engine, const Source& source);

} // namespace warptally
