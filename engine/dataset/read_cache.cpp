#include "engine/dataset/read_cache.h"

#include "engine/core/errors.h"

namespace warptally {

ReadCache::ReadCache(Dataset& dataset, std::uint64_t leastPixels)
    : m_dataset(dataset), m_capacity(std::min(roundUp(leastPixels, dataset.granule()), dataset.info().pixels)) {}

SampleView ReadCache::run(std::uint64_t first, std::uint64_t count) {
    const DatasetInfo& info = m_dataset.info();
    if (first < m_start || first >= m_end) {
        if (m_pixels.get() == nullptr) {
            m_pixels = HostBuffer(m_capacity * info.pixelBytes());
        }
        m_end = 0; // The read may fail.
        m_start = first / m_dataset.granule() * m_dataset.granule();
        const std::uint64_t size = std::min(m_capacity, info.pixels - m_start);
        m_dataset.read(m_start, size, m_pixels.get());
        m_end = m_start + size;
    }
    return info.view(m_pixels.get(), m_end - m_start).run(first - m_start, count);
}

void forEachRun(Dataset& dataset, std::uint64_t first, std::uint64_t end, const std::stop_token& stop,
                const VisitRun& visit, std::uint64_t multiple) {
    const DatasetInfo& info = dataset.info();
    const std::uint64_t most = roundUp(roundUp(divideUp(4 * mebibyte, info.pixelBytes()), dataset.granule()), multiple);
    const std::byte* const memory = dataset.memory();
    const HostBuffer buffer(memory != nullptr ? 0 : std::min(most, end - first) * info.pixelBytes());
    for (; first < end; first += most) {
        throwIfStopped(stop);
        const std::uint64_t count = std::min(most, end - first);
        if (memory == nullptr) {
            dataset.read(first, count, buffer.get());
        }
        visit(info.view(memory != nullptr ? memory + first * info.pixelBytes() : buffer.get(), count), first);
    }
}

} // namespace warptally
