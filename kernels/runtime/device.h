// A place where kernels run: a card with one stream, or the emulator.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace warptally::kernels {

struct KernelSet;

/// Device or pinned memory, aligned to 256 bytes. It must not outlive its device.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Adds up the time that a device spends between each `start` and `stop` in its queue.
class Stopwatch {
public:
    virtual ~Stopwatch() = default;
    virtual void start() = 0;
    virtual void stop() = 0;
    /// Waits for the last `stop`, and returns the seconds since the last call.
    virtual double take() = 0;
};

/// Work is queued in order. One thread at a time may use a device; every failure is a DeviceError.
class Device {
public:
    explicit Device(DeviceProperties properties)
        : m_properties(std::move(properties)), m_ownSharedPerBlock(m_properties.sharedPerBlock) {}
    virtual ~Device() = default;

    const DeviceProperties& properties() const { return m_properties; }
    /// Makes later plans as for a card with at most this much shared memory a block. Zero lifts the cap.
    void capSharedMemory(std::size_t bytes) {
        m_properties.sharedPerBlock = bytes == 0 || bytes > m_ownSharedPerBlock ? m_ownSharedPerBlock : bytes;
    }

    virtual const KernelSet& kernels() const = 0;
    virtual std::size_t freeBytes() = 0;

    virtual Buffer allocate(std::size_t bytes) = 0;
    virtual Buffer allocatePinned(std::size_t bytes) = 0;
    virtual void zero(void* target, std::size_t bytes) = 0;
    /// Pinned memory must stay as it is until the queue has passed this point; other memory is free on return.
    virtual void upload(void* target, const void* source, std::size_t bytes) = 0;
    /// Passes the queue by, and is done when the same thread's `finishAside` returns. Any number of threads may call
    /// them, beside the one that uses the queue.
    virtual void uploadAside(void* target, const void* pinned, std::size_t bytes) = 0;
    virtual void finishAside() {}
    /// Waits for the queue.
    virtual void download(void* target, const void* source, std::size_t bytes) = 0;
    virtual void finish() = 0;
    virtual std::unique_ptr<Stopwatch> makeStopwatch() = 0;

    template <class T>
    Buffer uploaded(const std::vector<T>& values) {
        Buffer buffer = allocate(values.size() * sizeof(T));
        upload(buffer.get(), values.data(), values.size() * sizeof(T));
        return buffer;
    }

    template <class T>
    std::vector<T> downloaded(const Buffer& buffer, std::size_t count) {
        std::vector<T> values(count);
        download(values.data(), buffer.get(), count * sizeof(T));
        return values;
    }

private:
    DeviceProperties m_properties;
    std::size_t m_ownSharedPerBlock;
};

} // namespace warptally::kernels
