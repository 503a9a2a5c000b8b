// One background thread, on which the newest job wins. It starts with the first.
#pragma once

#include "engine/core/errors.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace warptally {

/// Where this constructor is inlined, GCC 12 warns falsely of a value that is not initialised.
[[gnu::noinline]] inline std::stop_source newStopSource() {
    return {};
}

/// Jobs post messages to a mailbox of one slot, so a slow reader sees only the latest. Each message carries its job's
/// number, because one may be on its way when the next job is submitted.
template <class Message>
class Worker {
public:
    struct Mail {
        std::uint64_t job;
        Message message;
    };
    using Post = std::function<void(Message)>;
    /// Must not throw.
    using Job = std::function<void(const std::stop_token&, const Post&)>;

    /// `onMail` is called on the worker's thread, when the mailbox stops being empty.
    explicit Worker(std::function<void()> onMail) : m_onMail(std::move(onMail)) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { cancel(); }

    /// Stops the job before, and returns this one's number.
    std::uint64_t submit(Job work) {
        const std::scoped_lock lock(m_mutex);
        if (work && !m_thread.joinable()) {
            m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
        }
        m_stopJob.request_stop();
        m_stopJob = newStopSource();
        m_waiting = std::move(work);
        m_submitted.notify_one();
        return ++m_newest;
    }

    void cancel() { submit({}); }

    std::optional<Mail> take() {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_mailbox, std::nullopt);
    }

private:
    void serve(const std::stop_token& stop) {
        std::unique_lock lock(m_mutex);
        while (m_submitted.wait(lock, stop, [this] { return static_cast<bool>(m_waiting); })) {
            const Job work = std::exchange(m_waiting, nullptr);
            const std::stop_token stopJob = m_stopJob.get_token();
            const std::uint64_t job = m_newest;
            lock.unlock();
            const StopScope scope(stopJob);
            work(stopJob, [this, job](Message message) { post({job, std::move(message)}); });
            lock.lock();
        }
    }

    void post(Mail mail) {
        std::unique_lock lock(m_mutex);
        const std::optional<Mail> unread = std::exchange(m_mailbox, std::move(mail));
        lock.unlock();
        if (!unread) {
            m_onMail();
        }
    }

    std::function<void()> m_onMail;
    std::mutex m_mutex;
    std::condition_variable_any m_submitted;
    Job m_waiting;
    std::uint64_t m_newest = 0;
    std::stop_source m_stopJob;
    std::optional<Mail> m_mailbox;
    std::jthread m_thread;
};

} // namespace warptally
