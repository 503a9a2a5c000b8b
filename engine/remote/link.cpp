#include "engine/remote/link.h"

#include "engine/core/wording.h"
#include "engine/remote/fields.h"

namespace warptally {
namespace {

constexpr const char* notOurs =
    ": what it sends is not what warptally-cli does. Check the program there, and the login scripts.";

} // namespace

Link::Link(const Host& host, const std::string& mode, const std::vector<std::string>& environment)
    : m_host(host),
      m_ssh({.words = sshCommand(host, mode), .outlivesThread = true, .errors = &m_errors, .environment = environment},
            m_closing.get_token()) {
    m_ssh.allow(std::chrono::years(10)); // A job may wait in a queue for days.
    m_listener = std::jthread([this] { listen(); });
}

Link::~Link() {
    m_ssh.finishWriting();
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, std::chrono::seconds(3), [this] { return m_state != Up; });
    lock.unlock();
    m_closing.request_stop();
}

Link::State Link::state() const {
    const std::scoped_lock lock(m_mutex);
    return m_state;
}

std::string Link::problem() const {
    const std::scoped_lock lock(m_mutex);
    return m_problem;
}

std::string Link::endOfErrors() const {
    constexpr std::uint64_t most = 400;
    std::string text(most, '\0');
    const std::uint64_t start = std::max(std::max(m_errors.size().value_or(0), most) - most, m_heard.load());
    text.resize(m_errors.readAt(start, std::as_writable_bytes(std::span(text))));
    std::erase(text, '\r');
    return text;
}

std::string Link::lastWords() const {
    std::string text = endOfErrors();
    std::ranges::replace(text, '\n', ' ');
    return printable(trimmed(text));
}

std::string Link::lastLine() const {
    std::string text = state() == Up ? endOfErrors() : "";
    text.resize(text.size() - (text.ends_with('\n') ? 1 : 0));
    return printable(text.substr(text.rfind('\n') + 1));
}

bool Link::awaitGreeting() {
    std::string heard;
    const auto hear = [&] {
        wire::require(heard.size() < wire::mostChatterBytes);
        return m_ssh.read(std::as_writable_bytes(std::span(&(heard += ' ').back(), 1))) == 1;
    };
    while (!heard.ends_with(wire::greeting)) {
        if (!hear()) {
            return false;
        }
    }
    // Every version so far has all that this one asks of it.
    while (hear() && !heard.ends_with('\n')) {
    }
    return heard.ends_with('\n');
}

std::string Link::whyItEnded(bool hasGreeted) {
    constexpr int sshFailed = 255;
    constexpr int notFound = 127;
    constexpr int wrongCall = 2;
    const int code = hasGreeted ? 0 : m_ssh.exitCode();
    std::string said = lastWords();
    said += said.empty() || said.ends_with('.') ? "" : ".";
    if (hasGreeted || code == sshFailed) {
        return std::string(trimmed((hasGreeted ? ": the link was lost. " : ": ssh could not connect. ") + said));
    }
    const std::string remedy = " Install WarpTally there, as its docs/install.md says, and give the path of "
                               "warptally-cli unless it is on the PATH.";
    const std::string program = printable(m_host.program);
    return code == notFound    ? ": " + program + " was not found. " + said + remedy
           : code == wrongCall ? ": its " + program + " is too old to be used from here." + remedy
                               : ": " + program + " did not start there. " + said;
}

void Link::listen() {
    std::string problem = notOurs;
    attempt([&] {
        const bool hasGreeted = awaitGreeting();
        if (const std::scoped_lock lock(m_mutex); hasGreeted && m_state == Starting) {
            m_heard = m_errors.size().value_or(0);
            m_state = Up;
            m_changed.notify_all();
        }
        const auto read = [&](std::span<std::byte> target) {
            return hasGreeted && m_ssh.read(target) == target.size();
        };
        while (std::optional<wire::Frame> frame = wire::readFrame(read)) {
            const std::scoped_lock lock(m_mutex);
            if (const auto awaited = m_awaited.find(frame->number); awaited != m_awaited.end()) {
                wire::require(frame->kind >= wire::Frame::Partial);
                awaited->second.push_back(*std::move(frame));
                m_changed.notify_all();
            }
        }
        problem = whyItEnded(hasGreeted);
    });
    const std::scoped_lock lock(m_mutex);
    m_problem = m_state == Down ? m_problem : m_host.name + problem;
    m_state = Down;
    m_changed.notify_all();
}

void Link::refuse() {
    m_ssh.finishWriting();
    const std::scoped_lock lock(m_mutex);
    m_problem = m_host.name + notOurs;
    m_state = Down;
    m_changed.notify_all();
    throw Error(m_problem);
}

void Link::awaitStart(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
    m_changed.wait(lock, stop, [this] { return m_state != Starting; });
    throwIfStopped(stop);
    if (m_state == Down) {
        throw Error(m_problem);
    }
}

void Link::send(const wire::Frame& frame) {
    std::string bytes = frame.bytes();
    if (const std::scoped_lock lock(m_mutex); !m_unsent.empty()) {
        bytes.insert(0, std::exchange(m_unsent, {}));
    }
    const std::scoped_lock lock(m_writing);
    m_ssh.write(std::as_bytes(std::span(bytes)));
}

void Link::tell(std::string question, const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    awaitStart(lock, stop);
    lock.unlock();
    send({wire::Frame::Question, 0, std::move(question)});
}

void Link::tellLater(std::string question) {
    const std::scoped_lock lock(m_mutex);
    m_unsent += wire::Frame{wire::Frame::Question, 0, std::move(question)}.bytes();
}

void Link::throwFailure(wire::Reader in) const {
    auto failure = wire::take<Diagnostic>(in);
    if (failure.kind == Diagnostic::Usage) {
        throw UsageError(failure.option, failure.text, failure.remedies);
    }
    failure.kind = std::max(failure.kind, Diagnostic::File);
    failure.text = (failure.option == Option::None ? "On " + m_host.name + ": " : "") + failure.text;
    throw DiagnosticError(failure);
}

std::string Link::confirm(std::string question, const std::stop_token& stop) try {
    const wire::Frame frame = ask(std::move(question), stop, [](const std::string& /*partial*/) {});
    wire::Identities none;
    wire::Reader in(none, frame.payload);
    if (frame.kind == wire::Frame::Failure) {
        throwFailure(in);
    }
    return wire::take<std::string>(in);
} catch (const wire::Malformed&) {
    refuse();
}

wire::Frame Link::ask(std::string question, const std::stop_token& stop,
                      const std::function<void(const std::string&)>& onPartial) {
    std::unique_lock lock(m_mutex);
    awaitStart(lock, stop);
    const std::uint32_t number = ++m_lastNumber;
    std::deque<wire::Frame>& frames = m_awaited[number];
    lock.unlock();
    try {
        send({wire::Frame::Question, number, std::move(question)});
        for (;;) {
            lock.lock();
            m_changed.wait(lock, stop, [&] { return !frames.empty() || m_state == Down; });
            throwIfStopped(stop);
            if (frames.empty()) {
                throw Error(m_problem);
            }
            wire::Frame frame = std::move(frames.front());
            frames.pop_front();
            if (frame.kind != wire::Frame::Partial) {
                m_awaited.erase(number);
                return frame;
            }
            lock.unlock();
            onPartial(frame.payload);
        }
    } catch (...) {
        if (!lock.owns_lock()) {
            lock.lock();
        }
        m_awaited.erase(number);
        lock.unlock();
        send({wire::Frame::Cancel, number});
        throw;
    }
}

} // namespace warptally
