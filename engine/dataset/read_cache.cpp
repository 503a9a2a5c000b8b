#include "engine/dataset/read_cache.h"

#include "engine/core/errors.h"

namespace warptally {

SampleView ReadBuffer::read(std::uint64_t first, std::uint64_t count) {
    const DatasetInfo& info = m_dataset.info();
    if (m_dataset.memory() != nullptr) {
        return info.view(m_dataset.memory() + first * info.pixelBytes(), count);
    }
    if (m_pixels.get() == nullptr) {
        m_pixels = HostBuffer(m_mostPixels * info.pixelBytes());
        m_flags.resize(info.leftOut.flagged ? m_mostPixels * info.channelCount() : 0);
    }
    SampleView view = info.view(m_pixels.get(), count);
    view.flags = info.leftOut.flagged ? m_flags.data() : nullptr;
    m_dataset.readFlagged(first, count, m_pixels.get(), info.leftOut.flagged ? m_flags.data() : nullptr);
    return view;
}

ReadCache::ReadCache(Dataset& dataset, std::uint64_t leastPixels)
    : m_dataset(dataset), m_capacity(std::min(roundUp(leastPixels, dataset.granule()), dataset.info().pixels)),
      m_buffer(dataset, m_capacity) {}

SampleView ReadCache::run(std::uint64_t first, std::uint64_t count) {
    if (first < m_start || first - m_start >= m_held.width) {
        m_held.width = 0; // The read may fail.
        m_start = first / m_dataset.granule() * m_dataset.granule();
        m_held = m_buffer.read(m_start, std::min(m_capacity, m_dataset.info().pixels - m_start));
    }
    return m_held.run(first - m_start, count);
}

void forEachRun(Dataset& dataset, std::uint64_t first, std::uint64_t end, const std::stop_token& stop,
                const VisitRun& visit, std::uint64_t multiple) {
    const DatasetInfo& info = dataset.info();
    const std::uint64_t most = roundUp(roundUp(divideUp(4 * mebibyte, info.pixelBytes()), dataset.granule()), multiple);
    ReadBuffer buffer(dataset, std::min(most, end - first));
    for (; first < end; first += most) {
        throwIfStopped(stop);
        visit(buffer.read(first, std::min(most, end - first)), first);
    }
}

} // namespace warptally
