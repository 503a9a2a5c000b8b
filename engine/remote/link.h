// One run of the engine on another machine, and the questions that are on their way to it.
#pragma once

#include "engine/process/platform.h"
#include "engine/remote/host.h"
#include "engine/remote/protocol.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

namespace warptally {

/// Any thread may use it.
class Link {
public:
    enum State { Starting, Up, Down };

    /// It starts in the background. `environment` is for ssh. Throws UsageError.
    Link(const Host& host, const std::string& mode, const std::vector<std::string>& environment);
    /// Gives the far end a moment to clean up.
    ~Link();

    State state() const;
    /// Why it is down, with the host's name.
    std::string problem() const;
    /// What ssh or the far end has printed as errors, such as that a job is queued.
    std::string lastWords() const;
    /// Of those words, while the link is up. The far end takes one back with an empty line.
    std::string lastLine() const;

    /// Returns the frame that ends the question. Throws Error where the link is down, or Cancelled.
    wire::Frame ask(std::string question, const std::stop_token& stop,
                    const std::function<void(const std::string&)>& onPartial);
    /// For a question whose answer nobody waits for. Throws as `ask` does.
    void tell(std::string question, const std::stop_token& stop);
    /// For a question that is answered with a text. Throws as `ask` does, or its failure.
    std::string confirm(std::string question, const std::stop_token& stop);
    /// It goes with the next message, so this never waits.
    void tellLater(std::string question);
    /// Throws what a frame of failure tells.
    [[noreturn]] void throwFailure(wire::Reader in) const;
    /// For what the far end has sent and this program cannot make sense of. Throws Error.
    [[noreturn]] void refuse();

private:
    std::string endOfErrors() const;
    void listen();
    bool awaitGreeting();
    std::string whyItEnded(bool hasGreeted);
    void awaitStart(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
    void send(const wire::Frame& frame);

    Host m_host;
    platform::File m_errors = platform::File::temporary();
    std::atomic<std::uint64_t> m_heard = 0; ///< The bytes of those that came before the greeting, and so did no harm.
    std::stop_source m_closing;
    platform::ChildProcess m_ssh;
    std::mutex m_writing;

    mutable std::mutex m_mutex; ///< Guards all below.
    std::condition_variable_any m_changed;
    State m_state = Starting;
    std::string m_problem;
    std::uint32_t m_lastNumber = 0;
    std::string m_unsent;
    std::map<std::uint32_t, std::deque<wire::Frame>> m_awaited;
    std::jthread m_listener;
};

} // namespace warptally
