// Counting in the background, for a window that must never freeze.
#pragma once

#include "engine/core/worker.h"
#include "engine/jobs/failure.h"
#include "engine/run/session.h"

namespace warptally {

/// A partial result, the complete one, or why there will be none.
using Update = std::variant<std::shared_ptr<const Result>, Failure>;

enum class Choices {
    Binding,
    /// They were made for other data. Those that do not suit this are dropped, and `Result::request` has the rest.
    CarriedOver,
};

class Runner {
public:
    using Mail = Worker<Update>::Mail;

    /// `onUpdate` is called on the worker's thread when there is something to `take`.
    explicit Runner(std::function<void()> onUpdate, CardOpener openCard = kernels::openCard);

    /// Stops older work at its next slice. Returns the number that this request's updates carry. A file that holds a
    /// saved result gives that result.
    std::uint64_t submit(Request request, Choices choices = Choices::Binding);
    void cancel() { m_worker.cancel(); }
    std::optional<Mail> take() { return m_worker.take(); }

private:
    Result answer(const Request& request, const std::stop_token& stop, const OnPartial& onPartial);
    Result answerLoosely(Request request, const std::stop_token& stop, const OnPartial& onPartial);

    // Only the worker's thread touches these.
    Session m_session;
    std::optional<Result> m_saved;
    Worker<Update> m_worker;
};

} // namespace warptally
