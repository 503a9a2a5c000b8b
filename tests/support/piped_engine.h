// An engine in another process of this machine, with a shell in the place of ssh.
#pragma once

#include "engine/remote/remote_engine.h"

#include <QCoreApplication>

namespace warptally::tests {

/// `before` is shell code that runs there first, as a login script does.
inline std::unique_ptr<Engine> pipedEngine(const std::string& before = {}) {
    qputenv("WARPTALLY_SSH", R"(sh -c 'exec sh -c "$2"' ssh)");
    if (const QByteArray folder = QCoreApplication::applicationDirPath().toLocal8Bit();
        !qgetenv("PATH").startsWith(folder)) {
        qputenv("PATH", folder + ":" + qgetenv("PATH"));
    }
    const Host host{.name = "piped", .prefix = before};
    return std::make_unique<RemoteEngine>(
        std::make_shared<Connection>(host, FallbackPolicy::Lenient, std::vector<std::string>{"CUDA_VISIBLE_DEVICES="}));
}

} // namespace warptally::tests
