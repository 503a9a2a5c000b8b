// A machine that is in use. It outlives its links.
#pragma once

#include "engine/kernel_file/kernel_method.h"
#include "engine/remote/sent_files.h"
#include "engine/remote/wire.h"
#include "engine/run/session.h"

namespace warptally {

/// Any thread may use it.
class Connection {
public:
    /// A link, and what has been sent over it.
    struct Visit {
        Visit(const Host& host, const std::string& mode, const std::vector<std::string>& environment)
            : link(host, mode, environment) {}

        Link link;
        SentFiles files{link};
        std::mutex mutex; ///< Guards the kernels.
        std::map<std::string, KernelMethodSource> kernels;
    };

    /// `environment` is for ssh. Throws UsageError.
    Connection(Host host, FallbackPolicy policy, std::vector<std::string> environment = {});

    const Host& host() const { return m_host; }
    std::shared_ptr<Visit> visit() const;
    /// Files and kernels are sent again when they are next needed.
    void reconnect();
    wire::Identities& identities() { return m_identities; }
    std::uint64_t newEngineNumber() { return ++m_lastEngine; }

    /// Whether this file or folder is on this machine, and is to be sent. By default none is.
    void setLocal(const std::string& path, bool isLocal);
    void sendEverything() { m_sendsEverything = true; }
    bool isLocal(const std::string& path) const;

    /// Does nothing for a built-in method. Throws Error or Cancelled.
    void offerMethod(const std::string& id, const std::stop_token& stop);

private:
    Host m_host;
    std::string m_mode;
    std::vector<std::string> m_environment;
    wire::Identities m_identities;
    std::atomic<std::uint64_t> m_lastEngine = 0;
    std::atomic<bool> m_sendsEverything = false;

    mutable std::mutex m_mutex; ///< Guards these two.
    std::shared_ptr<Visit> m_visit;
    std::map<std::string, bool> m_isLocal;
};

} // namespace warptally
