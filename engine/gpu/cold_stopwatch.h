// Times work on a card that finds nothing of its data in the cache.
#pragma once

#include "kernels/runtime/device.h"
#include "kernels/runtime/kernel_set.h"

namespace warptally {

class ColdStopwatch {
public:
    explicit ColdStopwatch(kernels::Device& card)
        : m_card(card), m_bytes(4 * card.properties().l2Bytes), m_other(card.allocate(m_bytes)),
          m_stopwatch(card.makeStopwatch()) {
        card.zero(m_other.get(), m_bytes);
    }

    /// Returns the card's seconds for what `work` queues.
    template <class Work>
    double time(Work work) {
        m_card.kernels().flushCache(m_card, m_other.get(), m_bytes);
        m_stopwatch->start();
        work();
        m_stopwatch->stop();
        return m_stopwatch->take();
    }

private:
    kernels::Device& m_card;
    std::size_t m_bytes; ///< Several times L2. Reading them also keeps the card busy while the host queues the work.
    kernels::Buffer m_other;
    std::unique_ptr<kernels::Stopwatch> m_stopwatch;
};

} // namespace warptally
