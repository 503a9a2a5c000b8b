#include "engine/remote/connection.h"

#include "engine/formats/formats.h"
#include "engine/io/file_bytes.h"
#include "engine/remote/fields.h"
#include "engine/run/open_source.h"
#include "engine/run/registry.h"

namespace warptally {
namespace {

bool isInFolder(const std::string& path, const std::string& folder) {
    return path.size() > folder.size() && path.starts_with(folder) &&
           (folder.ends_with('/') || path[folder.size()] == '/') && path.find("/../") == std::string::npos;
}

/// The files that a folder stands for, with all that is in a store or a series.
std::vector<std::string> filesToSend(const std::string& folder, const std::stop_token& stop) {
    std::vector<std::string> all;
    for (const std::string& path : filesOf({folder}, stop)) {
        if (!std::filesystem::is_directory(path)) {
            all.push_back(path);
            continue;
        }
        for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(path)) {
            all.insert(all.end(), entry.is_regular_file() && !entry.is_symlink() ? 1 : 0, entry.path());
        }
    }
    return all;
}

} // namespace

void throwFailure(wire::Reader in, const std::string& host) {
    auto failure = wire::take<Diagnostic>(in);
    if (failure.kind == Diagnostic::Usage) {
        throw UsageError(failure.option, failure.text, failure.remedies);
    }
    failure.kind = std::max(failure.kind, Diagnostic::File);
    failure.text = (failure.option == Option::None ? "On " + host + ": " : "") + failure.text;
    throw DiagnosticError(failure);
}

Connection::Connection(Host host, FallbackPolicy policy, std::vector<std::string> environment)
    : m_host(std::move(host)), m_mode(policy == FallbackPolicy::Lenient ? "window" : "command"),
      m_environment(std::move(environment)) {
    reconnect();
}

std::shared_ptr<Link> Connection::link() const {
    const std::scoped_lock lock(m_mutex);
    return m_link;
}

void Connection::reconnect() {
    auto link = std::make_shared<Link>(m_host, m_mode, m_environment);
    const std::scoped_lock lock(m_mutex);
    m_link.swap(link);
    m_sent.clear();
    m_kernels.clear();
}

void Connection::setLocal(const std::string& path, bool isLocal) {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_local,
                  [&](const std::string& local) { return local == path || (!isLocal && isInFolder(path, local)); });
    isLocal ? void(m_local.insert(path)) : void();
}

bool Connection::isLocal(const std::string& path) const {
    const std::scoped_lock lock(m_mutex);
    return m_sendsEverything || std::ranges::any_of(m_local, [&](const std::string& local) {
               return local == path || isInFolder(path, local);
           });
}

std::optional<Connection::Sending> Connection::sending() const {
    const std::scoped_lock lock(m_mutex);
    return m_sending;
}

std::string Connection::confirm(Link& link, std::string question, const std::stop_token& stop) {
    const wire::Frame frame = link.ask(std::move(question), stop, [](const std::string& /*partial*/) {});
    try {
        wire::Reader in(m_identities, frame.payload);
        frame.kind == wire::Frame::Failure ? throwFailure(in, m_host.name) : void();
        return wire::take<std::string>(in);
    } catch (const wire::Malformed&) {
        link.refuse();
    }
}

/// Returns the far end's folder for sent files.
std::string Connection::sendFile(Link& link, const std::string& path, const std::string& name,
                                 const std::stop_token& stop) {
    const InputFile file(path, stop);
    for (std::uint64_t offset = 0;; offset += mebibyte) {
        wire::Writer out{m_identities};
        out.number(static_cast<std::uint64_t>(wire::Call::Put));
        out.number(0);
        wire::put(out, name);
        out.number(offset);
        wire::put(out, bytesAt(file, offset, mebibyte));
        if (offset + mebibyte >= file.size()) {
            return confirm(link, std::move(out.bytes), stop);
        }
        link.tell(std::move(out.bytes), stop);
        const std::scoped_lock lock(m_mutex);
        m_sending = {path, static_cast<double>(offset) / static_cast<double>(file.size())};
    }
}

std::string Connection::place(const std::string& path, const std::stop_token& stop) {
    if (!isLocal(path)) {
        if (path == "-") { // There, it would be the link itself.
            throw UsageError("Standard input is on this machine, so it must be sent.");
        }
        return path;
    }
    std::unique_lock turn(m_turn, std::defer_lock);
    while (!turn.try_lock_for(std::chrono::milliseconds(10))) {
        throwIfStopped(stop);
    }
    const FileStamp stamp = stampOf(FileSource{path});
    std::unique_lock lock(m_mutex);
    for (const auto& [local, sent] : m_sent) {
        if ((local == path && sent.stamp == stamp) || isInFolder(path, local)) {
            return sent.place + path.substr(local.size());
        }
    }
    const std::shared_ptr<Link> current = m_link;
    const std::filesystem::path named = std::filesystem::absolute(path).lexically_normal();
    const std::string name = std::to_string(++m_lastFolder) + "/" +
                             (named.has_filename() ? named : named.parent_path()).filename().string() +
                             (path.ends_with('/') ? "/" : "");
    lock.unlock();
    const auto endSending = [this](Connection* /*self*/) {
        const std::scoped_lock again(m_mutex);
        m_sending.reset();
    };
    const std::unique_ptr<Connection, decltype(endSending)> guard(this, endSending);
    std::string root;
    for (const std::string& file : std::filesystem::is_directory(path) ? filesToSend(path, stop) : std::vector{path}) {
        root = sendFile(*current, file, name + file.substr(path.size()), stop);
    }
    const std::scoped_lock done(m_mutex);
    if (current == m_link) {
        m_root = root;
        m_sent[path] = {root + "/" + name, stamp};
    }
    return root + "/" + name;
}

std::string Connection::restorePaths(std::string text) const {
    const std::scoped_lock lock(m_mutex);
    for (auto sent = m_sent.begin(); sent != m_sent.end() && text.find(m_root) != std::string::npos; ++sent) {
        const auto& [local, there] = *sent;
        for (std::size_t at = 0; (at = text.find(there.place, at)) != std::string::npos; at += local.size()) {
            text.replace(at, there.place.size(), local);
        }
    }
    return text;
}

void Connection::offerMethod(const std::string& id, const std::stop_token& stop) {
    const std::optional<KernelMethodSource> source = kernelSourceOf(methodNamed(id));
    std::unique_lock lock(m_mutex);
    if (!source || (m_kernels.contains(id) && m_kernels.at(id) == *source)) {
        return;
    }
    lock.unlock();
    wire::Writer out{m_identities};
    out.number(static_cast<std::uint64_t>(wire::Call::AddKernel));
    out.number(0);
    wire::put(out, *source);
    confirm(*link(), std::move(out.bytes), stop);
    lock.lock();
    m_kernels.insert_or_assign(id, *source);
}

} // namespace warptally
