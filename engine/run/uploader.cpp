// Where a dataset can be read anywhere, each thread reads into a small pinned buffer of its own and sends it at once,
// while it is still in cache. Otherwise a whole chunk is read, which the dataset itself may spread over all cores.
#include "engine/run/uploader.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"

#include <atomic>

namespace warptally {

Uploader::Uploader(Dataset& dataset, Device& device, std::uint64_t mostPixels)
    : m_dataset(dataset), m_device(device), m_bufferPixels(mostPixels),
      m_buffers(mostPixels < dataset.info().pixels ? 2 : 1) {
    if (dataset.readsAnywhere()) {
        constexpr std::uint64_t pieceBytes = 2 << 20; // With half as much, the calls to CUDA limit an H100 to 28 GB/s.
        constexpr std::uint64_t mostThreads = 16;     // These fill the bus.
        m_bufferPixels = std::min(divideUp(pieceBytes, dataset.info().pixelBytes()), mostPixels);
        m_buffers = std::min<std::uint64_t>({workerCount(), mostThreads, divideUp(mostPixels, m_bufferPixels)});
    }
    m_pinned = device.allocatePinned(m_buffers * m_bufferPixels * dataset.info().pixelBytes());
}

std::byte* Uploader::bufferAt(std::size_t buffer) const {
    return m_pinned.get() + buffer * m_bufferPixels * m_dataset.info().pixelBytes();
}

void Uploader::bringPiece(std::uint64_t first, std::uint64_t count, std::size_t buffer, std::byte* target,
                          Arrival& arrival) {
    const Clock reading;
    m_dataset.read(first, count, bufferAt(buffer));
    arrival.readSeconds += reading.seconds();
    const Clock uploading;
    m_device.uploadAside(target, bufferAt(buffer), count * m_dataset.info().pixelBytes());
    arrival.uploadSeconds += uploading.seconds();
}

Arrival Uploader::bring(std::uint64_t first, std::uint64_t count, unsigned turn, std::byte* target,
                        const std::stop_token& stop) {
    const DatasetInfo& info = m_dataset.info();
    Arrival all{info.view(target, count, true)};
    throwIfStopped(stop);
    if (!m_dataset.readsAnywhere()) {
        bringPiece(first, count, turn, target, all);
        all.host = bufferAt(turn);
        return all;
    }
    std::vector<Arrival> ofThreads(m_buffers);
    std::atomic<std::uint64_t> next = 0;
    parallelFor(m_buffers, [&](std::size_t thread, unsigned /*worker*/) {
        for (std::uint64_t done = 0; (done = next.fetch_add(m_bufferPixels)) < count;) {
            throwIfStopped(stop);
            bringPiece(first + done, std::min(m_bufferPixels, count - done), thread, target + done * info.pixelBytes(),
                       ofThreads[thread]);
        }
    });
    for (const Arrival& ofThread : ofThreads) {
        all.readSeconds += ofThread.readSeconds / static_cast<double>(m_buffers);
        all.uploadSeconds += ofThread.uploadSeconds / static_cast<double>(m_buffers);
    }
    all.host = m_dataset.memory() == nullptr ? nullptr : m_dataset.memory() + first * info.pixelBytes();
    return all;
}

} // namespace warptally
