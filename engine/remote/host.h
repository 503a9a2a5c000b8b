// Another machine, and how to start the engine there.
#pragma once

#include <string>
#include <vector>

namespace warptally {

struct Host {
    std::string name;                      ///< [USER@]HOST, as ssh takes it.
    std::string program = "warptally-cli"; ///< Its name or path on that machine.
    std::string prefix = {};               ///< Shell words before the program, such as a scheduler's srun.

    bool operator==(const Host&) const = default;
};

/// Throws UsageError for what ssh or a shell could take for more than a name.
void requireHostName(const std::string& name);

/// The program and its arguments: `ssh`, or what WARPTALLY_SSH says. `mode` is for the program there.
std::vector<std::string> sshCommand(const Host& host, const std::string& mode);

/// The hosts that an SSH configuration names, without its patterns. Include lines are not followed.
std::vector<std::string> hostsIn(const std::string& configuration);

} // namespace warptally
