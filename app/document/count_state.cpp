#include "app/document/count_state.h"

namespace warptally {

bool CountState::submit(Order order) {
    m_order = std::move(order);
    m_phase = Starting;
    return true;
}

bool CountState::follow(Order order) {
    m_order = std::move(order);
    m_phase = m_phase == Starting || m_phase == Queued ? Queued : Starting;
    return m_phase == Starting;
}

bool CountState::end(Phase next) {
    m_phase = m_phase == Queued ? Starting : next;
    return m_phase == Starting;
}

bool CountState::endFirstMoment() {
    return isCounting() && end(Counting);
}

bool CountState::receive(std::shared_ptr<const Result> result) {
    m_shown = std::move(result);
    if (m_phase != Queued) {
        m_order.request = m_shown->request; // Without the choices that were dropped.
    }
    if (m_shown->stage != Stage::Complete) {
        return false;
    }
    m_lastComplete = m_shown;
    return end(Idle);
}

bool CountState::fail() {
    // A file that fails halfway must not leave its first half on show.
    if (m_shown && wholeOf(m_shown->request.source) == wholeOf(m_order.request.source)) {
        m_shown = m_lastComplete;
    }
    return end(Failed);
}

} // namespace warptally
