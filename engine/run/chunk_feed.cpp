#include "engine/run/chunk_feed.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/dataset/read_cache.h"
#include "kernels/runtime/kernel_set.h"

#include <future>

namespace warptally {
namespace {

constexpr std::uint64_t firstChunkBytes = 32 << 20;

/// On the CPU a chunk should stay in cache between reading and counting. On a card it should hide the cost of a launch.
std::uint64_t chunkBytes(const Dataset& dataset, Device* device) {
    if (device == nullptr) {
        // Making a sample takes many times as long as reading one, and Cancel waits for a chunk.
        return std::min(workerCount(), 16U) * (dataset.recipe() == nullptr ? 2 * mebibyte : mebibyte / 2);
    }
    if (device->properties().emulated) {
        return mebibyte / 8;
    }
    return dataset.readsAnywhere() ? std::clamp<std::uint64_t>(device->freeBytes() / 8, mebibyte, 512 * mebibyte)
                                   : 32 * mebibyte;
}

} // namespace

ChunkFeed::ChunkFeed(Dataset& dataset, Device* device, bool keep)
    : m_dataset(dataset), m_info(dataset.info()), m_device(device), m_keep(keep) {
    // A multiple of 16 pixels starts each chunk on a vector boundary.
    const std::uint64_t wanted = roundUp(divideUp(chunkBytes(dataset, device), m_info.pixelBytes()), 16);
    m_chunkPixels = std::min(roundUp(wanted, dataset.granule()), m_info.pixels);
}

ChunkFeed::ChunkFeed(Dataset& part, const ChunkFeed& whole, const PixelRegion& region)
    : m_dataset(part), m_info(part.info()), m_device(whole.m_device) {
    const PixelRegion frame = frameOf(whole.m_info);
    m_resident = whole.m_resident.value().run(region.y * frame.width + region.x, region.width);
    m_resident->rows = region.height;
    m_resident->stride = frame.width * m_info.pixelBytes();
    m_pageBytes = frame.pixels() * m_info.pixelBytes();
}

std::uint64_t ChunkFeed::chunkPixels() const {
    return m_resident ? m_resident->pixels() : m_chunkPixels;
}

void ChunkFeed::pass(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    if (m_info.pixels == 0) {
        return;
    }
    if (m_resident) {
        passInPlace(visit);
    } else if (m_device == nullptr) {
        passOnHost(stop, timing, visit);
    } else {
        allocateOnDevice();
        m_dataset.recipe() != nullptr ? generateOnDevice(stop, timing, visit) : passOnDevice(stop, timing, visit);
        if (m_keep) {
            m_resident = m_info.view(m_onDevice.get(), m_info.pixels, true);
            m_uploader.reset();
        }
    }
}

void ChunkFeed::passInPlace(const Visit& visit) const {
    Chunk chunk{m_resident.value(), 0};
    for (; chunk.first < m_info.pixels; chunk.first += chunk.view.pixels()) {
        visit(chunk);
        chunk.view.data += m_pageBytes;
    }
}

void ChunkFeed::passOnHost(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    ReadBuffer buffer(m_dataset, m_chunkPixels);
    for (std::uint64_t first = 0; first < m_info.pixels; first += m_chunkPixels) {
        throwIfStopped(stop);
        const Clock clock;
        const SampleView view = buffer.read(first, pixelsFrom(first));
        timing.read += m_dataset.memory() == nullptr ? clock.seconds() : 0;
        visit({view, first});
    }
}

void ChunkFeed::allocateOnDevice() {
    if (m_onDevice) {
        return;
    }
    // A fifth of the free memory is left for counters and for other programs.
    m_keep = m_keep && m_info.bytes() <= m_device->freeBytes() / 5 * 4;
    if (m_dataset.recipe() == nullptr) {
        m_uploader.emplace(m_dataset, *m_device, m_chunkPixels);
    }
    const std::uint64_t chunks = m_chunkPixels < m_info.pixels || m_info.bytes() > firstChunkBytes ? 2 : 1;
    m_onDevice = m_device->allocate(m_keep ? m_info.bytes() : chunks * m_chunkPixels * m_info.pixelBytes());
}

std::byte* ChunkFeed::placeOnDevice(std::uint64_t first, unsigned turn) const {
    return m_onDevice.get() + (m_keep ? first : turn * m_chunkPixels) * m_info.pixelBytes();
}

void ChunkFeed::generateOnDevice(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    const std::unique_ptr<kernels::Stopwatch> making = m_device->makeStopwatch();
    for (std::uint64_t first = 0; first < m_info.pixels; first += m_chunkPixels) {
        throwIfStopped(stop);
        const SampleView view = m_info.view(placeOnDevice(first, 0), pixelsFrom(first), true);
        making->start();
        m_device->kernels().generate(*m_device, *m_dataset.recipe(), first * view.channels, view.samples(),
                                     placeOnDevice(first, 0));
        making->stop();
        visit({view, first});
        timing.read += making->take();
    }
}

void ChunkFeed::passOnDevice(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    // Chunks start small, for an early first chart, and grow while they come quickly: threads idle at the end of each.
    constexpr double quickSeconds = 0.008;
    std::uint64_t pixels =
        m_dataset.readsAnywhere() ? roundUp(divideUp(firstChunkBytes, m_info.pixelBytes()), 16) : m_chunkPixels;
    const auto bring = [&](std::uint64_t first, unsigned turn) {
        const std::uint64_t count = std::min(pixels, pixelsFrom(first));
        m_device->finish(); // No kernel may still be reading what is overwritten.
        return std::async(std::launch::async,
                          [=, this] { return m_uploader->bring(first, count, placeOnDevice(first, turn), stop); });
    };
    std::future<Arrival> coming = bring(0, 0);
    for (std::uint64_t first = 0, turn = 0; first < m_info.pixels; turn ^= 1) {
        const Arrival arrival = coming.get();
        timing.read += arrival.readSeconds;
        timing.upload += arrival.uploadSeconds;
        pixels = std::min(arrival.readSeconds < quickSeconds ? 2 * pixels : pixels, m_chunkPixels);
        const std::uint64_t next = first + arrival.view.width;
        if (next < m_info.pixels) {
            coming = bring(next, turn ^ 1);
        }
        visit({arrival.view, first});
        first = next;
    }
}

} // namespace warptally
