// Counting in the background, for a window that must never freeze.
#pragma once

#include "engine/run/session.h"
#include "engine/run/worker.h"

namespace warptally {

struct Failure {
    std::string message;
    bool bytesCanBeCounted = false;
};

/// Runs `work`. Returns what went wrong, in words for a user; nothing where it ended well or was cancelled.
std::optional<Failure> attempt(const std::function<void()>& work);

/// A partial result, the complete one, or why there will be none.
using Update = std::variant<std::shared_ptr<const Result>, Failure>;

class Runner {
public:
    using Mail = Worker<Update>::Mail;

    /// `onUpdate` is called on the worker's thread when there is something to `take`.
    explicit Runner(std::function<void()> onUpdate, CardOpener openCard = kernels::openCard);

    /// Stops older work at its next slice. Returns the number that this request's updates carry.
    std::uint64_t submit(Request request);
    void cancel() { m_worker.cancel(); }
    std::optional<Mail> take() { return m_worker.take(); }

private:
    Session m_session; ///< Only the worker's thread touches it.
    Worker<Update> m_worker;
};

} // namespace warptally
