#include "engine/remote/host.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"

#include <algorithm>
#include <sstream>

namespace warptally {

void requireHostName(const std::string& name) {
    const auto isPlain = [](unsigned char letter) {
        return letter < 0x80 && (std::isalnum(letter) != 0 ||
                                 std::string_view("._-@:/").find(static_cast<char>(letter)) != std::string_view::npos);
    };
    if (name.empty() || name.starts_with('-') || name.find("@-") != std::string::npos ||
        !std::ranges::all_of(name, isPlain)) {
        throw UsageError("'" + printable(name) + "' is not the name of a host. Give HOST or USER@HOST.");
    }
}

std::vector<std::string> sshCommand(const Host& host, const std::string& mode) {
    requireHostName(host.name);
    // A login starts in the home folder.
    const std::string path = host.program.starts_with("~/")  ? "." + host.program.substr(1)
                             : host.program.starts_with('-') ? "./" + host.program
                                                             : host.program;
    std::string quoted = "'";
    for (const char letter : path) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    const char* const own = std::getenv("WARPTALLY_SSH");
    // With these, a link that falls silent ends after half a minute.
    const std::string ssh =
        own != nullptr && *own != 0 ? own : "ssh -T -o ServerAliveInterval=10 -o ServerAliveCountMax=3";
    return {"/bin/sh", "-c",      "exec " + ssh + R"( "$@")",
            "ssh",     host.name, (host.prefix.empty() ? "" : host.prefix + " ") + quoted + "' serve " + mode};
}

std::vector<std::string> hostsIn(const std::string& configuration) {
    std::vector<std::string> hosts;
    std::istringstream lines(configuration);
    for (std::string line; std::getline(lines, line);) {
        std::ranges::replace_if(
            line, [](char letter) { return letter == '=' || letter == '"'; }, ' ');
        std::istringstream words(line.substr(0, line.find('#')));
        std::string word;
        for (const bool namesHosts = words >> word && lowerCase(word) == "host"; namesHosts && words >> word;) {
            if (!attempt([&] { requireHostName(word); }) && std::ranges::count(hosts, word) == 0) {
                hosts.push_back(word);
            }
        }
    }
    return hosts;
}

} // namespace warptally
