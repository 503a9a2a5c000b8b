// The copies of this machine's files at the far end of one link.
#pragma once

#include "engine/remote/link.h"
#include "engine/run/request.h"

namespace warptally {

/// Each copy has its file's absolute path, inside a folder that goes with the link. Any thread may use it.
class SentFiles {
public:
    struct Sending {
        std::string path;
        double share = 0;
    };

    explicit SentFiles(Link& link) : m_link(link) {}

    /// The far end's path of a file or folder, which is sent first unless it is there. With `refreshes`, so is whatever
    /// has changed since. Of a stream, only `neededBytes` are sent. Throws Error or Cancelled.
    std::string place(const std::string& path, std::uint64_t neededBytes, bool refreshes, const std::stop_token& stop);
    /// With the paths of copies as the user gave them.
    std::string restorePaths(std::string text) const;
    std::optional<Sending> sending() const;

private:
    struct Copy {
        FileStamp stamp;
        std::uint64_t neededBytes = 0;
    };

    /// Returns the far end's folder for copies.
    std::string send(const std::string& path, const std::string& name, std::uint64_t neededBytes,
                     const std::stop_token& stop);
    void setSending(const std::optional<Sending>& sending);

    Link& m_link;
    std::timed_mutex m_turn; ///< Guards these two.
    std::map<std::string, Copy> m_copies;
    std::string m_root;

    mutable std::mutex m_mutex; ///< Guards these two.
    /// The user's path, by the far end's. A file comes before its folder.
    std::map<std::string, std::string, std::greater<>> m_spellings;
    std::optional<Sending> m_sending;
};

} // namespace warptally
