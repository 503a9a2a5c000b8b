#include "engine/remote/connection.h"

#include "engine/remote/fields.h"
#include "engine/run/registry.h"

namespace warptally {

Connection::Connection(Host host, FallbackPolicy policy, std::vector<std::string> environment)
    : m_host(std::move(host)), m_mode(policy == FallbackPolicy::Lenient ? "window" : "command"),
      m_environment(std::move(environment)) {
    reconnect();
}

std::shared_ptr<Connection::Visit> Connection::visit() const {
    const std::scoped_lock lock(m_mutex);
    return m_visit;
}

void Connection::reconnect() {
    auto next = std::make_shared<Visit>(m_host, m_mode, m_environment);
    const std::scoped_lock lock(m_mutex);
    m_visit.swap(next);
}

void Connection::setLocal(const std::string& path, bool isLocal) {
    const std::string own = path.size() > 1 && path.ends_with('/') ? path.substr(0, path.size() - 1) : path;
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_isLocal, [&](const auto& known) { return known.first.starts_with(own + "/"); });
    m_isLocal[own] = isLocal;
}

/// As the nearest folder around it that is known.
bool Connection::isLocal(const std::string& path) const {
    const std::scoped_lock lock(m_mutex);
    for (std::size_t end = path.size(); end != 0 && end != std::string::npos; end = path.rfind('/', end - 1)) {
        if (const auto known = m_isLocal.find(path.substr(0, end)); known != m_isLocal.end()) {
            return known->second;
        }
    }
    return m_sendsEverything;
}

void Connection::offerMethod(const std::string& id, const std::stop_token& stop) {
    const std::optional<KernelMethodSource> source = kernelSourceOf(methodNamed(id));
    const std::shared_ptr<Visit> current = visit();
    std::unique_lock lock(current->mutex);
    if (!source || (current->kernels.contains(id) && current->kernels.at(id) == *source)) {
        return;
    }
    lock.unlock();
    wire::Writer out = wire::questionFor(wire::Call::AddKernel, 0, m_identities);
    wire::put(out, *source);
    current->link.confirm(std::move(out.bytes), stop);
    lock.lock();
    current->kernels.insert_or_assign(id, *source);
}

} // namespace warptally
