#include "engine/run/chunk_feed.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "kernels/runtime/kernel_set.h"

namespace warptally {
namespace {

/// On the CPU a chunk should stay in cache between reading and counting. On a card it should hide the cost of a launch.
std::uint64_t chunkBytes(const Dataset& dataset, const Device* device) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    if (device == nullptr) {
        // Making a sample takes many times as long as reading one, and Cancel waits for a chunk.
        return std::min(workerCount(), 16U) * (dataset.recipe() == nullptr ? 2 * mebibyte : mebibyte / 2);
    }
    return device->properties().emulated ? mebibyte / 8 : 32 * mebibyte;
}

} // namespace

ChunkFeed::ChunkFeed(Dataset& dataset, Device* device, bool keep)
    : m_dataset(dataset), m_info(dataset.info()), m_device(device), m_keep(keep) {
    // A multiple of 16 pixels starts each chunk on a vector boundary.
    const std::uint64_t wanted = roundUp(divideUp(chunkBytes(dataset, device), m_info.pixelBytes()), 16);
    m_chunkPixels = std::min(roundUp(wanted, dataset.granule()), m_info.pixels);
}

std::uint64_t ChunkFeed::chunkPixels() const {
    return m_resident ? m_info.pixels : m_chunkPixels;
}

std::optional<SampleView> ChunkFeed::resident() const {
    return m_resident ? std::optional(m_info.view(m_onDevice.get(), m_info.pixels, true)) : std::nullopt;
}

void ChunkFeed::pass(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    if (m_info.pixels == 0) {
        return;
    }
    if (const std::optional<SampleView> all = resident()) {
        visit({*all, nullptr, 0});
    } else if (m_device == nullptr) {
        passOnHost(stop, timing, visit);
    } else {
        passOnDevice(stop, timing, visit);
    }
}

void ChunkFeed::read(std::uint64_t first, std::byte* target, Timing& timing) {
    const Clock clock;
    m_dataset.read(first, pixelsFrom(first), target);
    timing.read += clock.seconds();
}

void ChunkFeed::passOnHost(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    const std::byte* const memory = m_dataset.memory();
    const auto buffer =
        std::make_unique_for_overwrite<std::byte[]>(memory != nullptr ? 0 : m_chunkPixels * m_info.pixelBytes());
    for (std::uint64_t first = 0; first < m_info.pixels; first += m_chunkPixels) {
        throwIfStopped(stop);
        if (memory == nullptr) {
            read(first, buffer.get(), timing);
        }
        const std::byte* const data = memory != nullptr ? memory + first * m_info.pixelBytes() : buffer.get();
        visit({m_info.view(data, pixelsFrom(first)), data, first});
    }
}

void ChunkFeed::allocateOnDevice() {
    // A fifth of the free memory is left for counters and for other programs.
    m_keep = m_keep && m_info.bytes() <= m_device->freeBytes() / 5 * 4;
    const std::uint64_t bytes = m_chunkPixels * m_info.pixelBytes();
    if (m_dataset.recipe() == nullptr) {
        m_pinned[0] = m_device->allocatePinned(bytes);
        m_pinned[1] = m_chunkPixels < m_info.pixels ? m_device->allocatePinned(bytes) : nullptr;
    }
    m_onDevice = m_device->allocate(m_keep ? m_info.bytes() : bytes);
}

void ChunkFeed::passOnDevice(const std::stop_token& stop, Timing& timing, const Visit& visit) {
    if (!m_onDevice) {
        allocateOnDevice();
    }
    m_device->finish(); // A cancelled pass may have left an upload in flight.
    const kernels::Recipe* const recipe = m_dataset.recipe();
    const std::unique_ptr<kernels::Stopwatch> arrival = m_device->makeStopwatch();
    if (recipe == nullptr) {
        read(0, m_pinned[0].get(), timing);
    }
    for (std::uint64_t first = 0, turn = 0; first < m_info.pixels; first += m_chunkPixels, turn ^= 1) {
        throwIfStopped(stop);
        std::byte* const target = m_onDevice.get() + (m_keep ? first * m_info.pixelBytes() : 0);
        const SampleView view = m_info.view(target, pixelsFrom(first), true);
        arrival->start();
        if (recipe == nullptr) {
            m_device->upload(target, m_pinned.at(turn).get(), view.bytes());
        } else {
            m_device->kernels().generate(*m_device, *recipe, first * view.channels, view.samples(), target);
        }
        arrival->stop();
        if (recipe == nullptr && first + m_chunkPixels < m_info.pixels) {
            read(first + m_chunkPixels, m_pinned.at(turn ^ 1).get(), timing);
        }
        visit({view, m_pinned.at(turn).get(), first});
        // This waits for the upload, so its buffer is free to be filled in the next turn.
        (recipe == nullptr ? timing.upload : timing.read) += arrival->take();
    }
    m_resident = m_keep;
    if (m_resident) {
        m_pinned = {};
    }
}

} // namespace warptally
