#include "app/options/host_options.h"

#include "app/options/shell_words.h"
#include "engine/remote/remote_engine.h"
#include "engine/run/local_engine.h"

namespace warptally {

void HostOptions::addTo(Options options) {
    options.group("Another machine");
    options.value("--host", "[USER@]HOST", "Count there, through your own ssh. Paths are then that machine's",
                  [this](const std::string& name) {
                      requireHostName(name);
                      host.name = name;
                  });
    options.flag("--send", sends, "The paths are this machine's: send the files there, and remove them afterwards");
    options.value("--remote-program", "PATH", "warptally-cli there, unless it is on the PATH",
                  [this](const std::string& path) { host.program = path; });
    options.value("--remote-prefix", "WORDS", "Shell words before that program, such as 'srun --gpus 1'",
                  [this](const std::string& words) { host.prefix = words; });
}

std::unique_ptr<Engine> HostOptions::startEngine(FallbackPolicy policy,
                                                 const std::vector<std::string>& environment) const {
    if (host.name.empty() && (sends || host != Host{})) {
        throw UsageError("--send, --remote-program and --remote-prefix need a --host.");
    }
    if (host.name.empty()) {
        return std::make_unique<LocalEngine>(policy);
    }
    return std::make_unique<RemoteEngine>(std::make_shared<Connection>(host, policy, environment));
}

std::string hostWords(Engine& engine, const Source& source) {
    const Connection* const connection = engine.connection();
    if (connection == nullptr) {
        return {};
    }
    const Host& host = connection->host();
    const auto* const file = std::get_if<FileSource>(&source);
    // Synthetic data comes through a pipe.
    const bool isHere = file != nullptr ? connection->isLocal(file->path) : std::holds_alternative<Synthetic>(source);
    return " --host " + shellWord(host.name) + (isHere ? " --send" : "") +
           (host.program != Host{}.program ? " --remote-program=" + shellWord(host.program) : "") +
           (host.prefix.empty() ? "" : " --remote-prefix=" + shellWord(host.prefix));
}

} // namespace warptally
