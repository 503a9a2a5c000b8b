// What has been asked, what is being counted and what is on show, as a state machine with no thread and no timer.
#pragma once

#include "engine/run/request.h"

namespace warptally {

enum class Choices {
    Binding,
    CarriedOver, ///< They were made for other data, and may be dropped.
};

/// An event returns whether a count of `order()` is to start now, in place of any other.
class CountState {
public:
    enum Phase {
        Idle,
        Starting, ///< A count is in its first moment, and is left to end: during a drag, none ever would otherwise.
        Queued,   ///< As Starting, but a newer order waits.
        Counting,
        Failed,
    };

    struct Order {
        Request request;
        Choices choices = Choices::Binding;
    };

    bool submit(Order order);
    /// Waits behind a count that has just started.
    bool follow(Order order);
    bool endFirstMoment();
    /// A partial result, or the complete one.
    bool receive(std::shared_ptr<const Result> result);
    bool fail();
    void cancel() { m_phase = Idle; }

    Phase phase() const { return m_phase; }
    bool isCounting() const { return m_phase != Idle && m_phase != Failed; }
    /// The latest, also where it has failed.
    const Order& order() const { return m_order; }
    /// The order's while it is counted, and otherwise that of the result. Null before the first.
    const Request* request() const { return isCounting() ? &m_order.request : m_shown ? &m_shown->request : nullptr; }
    const std::shared_ptr<const Result>& result() const { return m_shown; }

private:
    bool end(Phase next);

    Phase m_phase = Idle;
    Order m_order;
    std::shared_ptr<const Result> m_shown;
    std::shared_ptr<const Result> m_lastComplete;
};

} // namespace warptally
