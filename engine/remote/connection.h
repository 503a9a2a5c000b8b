// A machine that is in use: its link, which may be started again, and the files and kernels that it has been sent.
#pragma once

#include "engine/kernel_file/kernel_method.h"
#include "engine/remote/link.h"
#include "engine/remote/wire.h"
#include "engine/run/session.h"

#include <set>

namespace warptally {

/// Any thread may use it.
class Connection {
public:
    struct Sending {
        std::string path;
        double share = 0;
    };

    /// `environment` is for ssh. Throws UsageError.
    Connection(Host host, FallbackPolicy policy, std::vector<std::string> environment = {});

    const Host& host() const { return m_host; }
    std::shared_ptr<Link> link() const;
    /// Files and kernels are sent again when they are next needed.
    void reconnect();
    wire::Identities& identities() { return m_identities; }
    std::uint64_t newEngineNumber() { return ++m_lastEngine; }

    /// Whether this file or folder is on this machine, and is to be sent. By default none is.
    void setLocal(const std::string& path, bool isLocal);
    void sendEverything() { m_sendsEverything = true; }
    bool isLocal(const std::string& path) const;
    std::optional<Sending> sending() const;

    // Each of these three throws Error or Cancelled.
    /// The far end's path. A local file is sent first, unless it is there already as it is now.
    std::string place(const std::string& path, const std::stop_token& stop);
    /// With the paths of sent files as the user gave them.
    std::string restorePaths(std::string text) const;
    /// Does nothing for a built-in method.
    void offerMethod(const std::string& id, const std::stop_token& stop);

private:
    struct Sent {
        std::string place;
        FileStamp stamp;
    };

    std::string sendFile(Link& link, const std::string& path, const std::string& name, const std::stop_token& stop);
    std::string confirm(Link& link, std::string question, const std::stop_token& stop);

    Host m_host;
    std::string m_mode;
    std::vector<std::string> m_environment;
    wire::Identities m_identities;
    std::atomic<std::uint64_t> m_lastEngine = 0;
    std::atomic<bool> m_sendsEverything = false;
    std::timed_mutex m_turn; ///< To send a file.

    mutable std::mutex m_mutex; ///< Guards all below.
    std::shared_ptr<Link> m_link;
    std::set<std::string> m_local;
    std::map<std::string, Sent> m_sent;
    std::uint64_t m_lastFolder = 0;
    std::string m_root; ///< That all sent files are in.
    std::optional<Sending> m_sending;
    std::map<std::string, KernelMethodSource> m_kernels;
};

/// Throws what a frame of failure tells. A file's is said to be on `host`.
[[noreturn]] void throwFailure(wire::Reader in, const std::string& host);

} // namespace warptally
