#pragma once

#include "kernels/emulator/step.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/occupancy.h"

namespace warptally::kernels::emulator {

/// The most samples that users may have emulated at once: a few seconds' work.
inline constexpr std::uint64_t maxEmulatedSamples = std::uint64_t{1} << 24;

/// An H100 cut down to two SMs, so that small input still spreads over several blocks and each block has work.
DeviceProperties emulatedProperties();

/// Runs the kernels' own sources on the CPU. Work is done by the time that each call returns.
class EmulatedDevice : public Device {
public:
    explicit EmulatedDevice(DeviceProperties properties = emulatedProperties()) : Device(std::move(properties)) {}

    /// Decides the order in which warps take turns.
    void setSeed(std::uint64_t seed) { m_seed = seed; }
    /// Is told of every step of every warp, once it has happened.
    void setObserver(Observer observer) { m_observer = std::move(observer); }
    /// Runs a grid, one block after another. Each thread is a fiber; the lanes of a warp advance one access at a time,
    /// in step; and the warps of a block take turns of random length, in an order that the seed fixes.
    /// Throws KernelFault.
    virtual void run(const LaunchPlan& plan, const std::function<void()>& kernel);

    const KernelSet& kernels() const override;
    std::size_t freeBytes() override { return properties().memoryBytes - m_allocated; }
    Buffer allocate(std::size_t bytes) override;
    Buffer allocatePinned(std::size_t bytes) override;
    void zero(void* target, std::size_t bytes) override;
    void upload(void* target, const void* source, std::size_t bytes) override;
    void uploadAside(void* target, const void* pinned, std::size_t bytes) override { upload(target, pinned, bytes); }
    void download(void* target, const void* source, std::size_t bytes) override { upload(target, source, bytes); }
    void finish() override {}
    /// Always reads zero: how long emulation takes says nothing about a GPU.
    std::unique_ptr<Stopwatch> makeStopwatch() override;

private:
    std::size_t m_allocated = 0;
    std::uint64_t m_seed = 0;
    Observer m_observer;
};

} // namespace warptally::kernels::emulator
