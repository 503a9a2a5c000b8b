// Where a dataset can be read anywhere, each thread has two small pinned buffers, and reads into one while the other is
// sent from the cache. Otherwise a whole chunk is read, which the dataset itself may spread over all cores.
#include "engine/run/uploader.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"

#include <atomic>

namespace warptally {

Uploader::Uploader(Dataset& dataset, Device& device, std::uint64_t mostPixels)
    : m_dataset(dataset), m_device(device), m_bufferPixels(mostPixels) {
    if (dataset.readsAnywhere()) {
        // Smaller pieces take too many calls, and larger ones leave the cache.
        constexpr std::uint64_t pieceBytes = 3 << 19;
        constexpr std::uint64_t mostThreads = 16; // These fill the bus.
        m_bufferPixels = std::min(divideUp(pieceBytes, dataset.info().pixelBytes()), mostPixels);
        m_buffers = 2 * std::min<std::uint64_t>({workerCount(), mostThreads, divideUp(mostPixels, m_bufferPixels)});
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
    m_device.finishAside(); // That frees the other buffer.
    m_device.uploadAside(target, bufferAt(buffer), count * m_dataset.info().pixelBytes());
    arrival.uploadSeconds += uploading.seconds();
}

void Uploader::finish(Arrival& arrival) {
    const Clock uploading;
    m_device.finishAside();
    arrival.uploadSeconds += uploading.seconds();
}

Arrival Uploader::bring(std::uint64_t first, std::uint64_t count, std::byte* target, const std::stop_token& stop) {
    const DatasetInfo& info = m_dataset.info();
    Arrival all{info.view(target, count, true)};
    throwIfStopped(stop);
    if (!m_dataset.readsAnywhere()) {
        const StopScope scope(stop);
        bringPiece(first, count, 0, target, all);
        finish(all);
        return all;
    }
    const std::size_t threads = m_buffers / 2;
    std::vector<Arrival> ofThreads(threads);
    std::atomic<std::uint64_t> next = 0;
    parallelFor(threads, [&](std::size_t thread, unsigned /*worker*/) {
        try {
            for (std::uint64_t done = 0, buffer = 2 * thread; (done = next.fetch_add(m_bufferPixels)) < count;
                 buffer ^= 1) {
                throwIfStopped(stop);
                bringPiece(first + done, std::min(m_bufferPixels, count - done), buffer,
                           target + done * info.pixelBytes(), ofThreads[thread]);
            }
        } catch (...) {
            m_device.finishAside(); // Or it could land on what a later count has put there.
            throw;
        }
        finish(ofThreads[thread]);
    });
    for (const Arrival& ofThread : ofThreads) {
        all.readSeconds += ofThread.readSeconds / static_cast<double>(threads);
        all.uploadSeconds += ofThread.uploadSeconds / static_cast<double>(threads);
    }
    return all;
}

} // namespace warptally
