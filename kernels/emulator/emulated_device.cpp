#include "kernels/emulator/emulated_device.h"

#include "kernels/runtime/errors.h"
#include "kernels/runtime/kernel_set.h"

#include <algorithm>
#include <new>

namespace warptally::kernels::emulator {
namespace {

constexpr std::align_val_t alignment{256};
constexpr std::size_t kibibyte = 1024;

std::byte* allocateAligned(std::size_t bytes) {
    return static_cast<std::byte*>(::operator new(bytes, alignment));
}

class StoppedWatch final : public Stopwatch {
public:
    void start() override {}
    void stop() override {}
    double take() override { return 0; }
};

} // namespace

DeviceProperties emulatedProperties() {
    return {.name = "Emulator",
            .major = 9,
            .minor = 0,
            .smCount = 2,
            .threadsPerSm = 2048,
            .blocksPerSm = 32,
            .registersPerSm = 65536,
            .sharedPerSm = 228 * kibibyte,
            .sharedPerBlock = 227 * kibibyte,
            .sharedReserved = kibibyte,
            .l2Bytes = 0,
            .memoryBytes = 2 * kibibyte * kibibyte * kibibyte,
            .emulated = true};
}

const KernelSet& EmulatedDevice::kernels() const {
    return emulated::kernelSet();
}

Buffer EmulatedDevice::allocate(std::size_t bytes) {
    if (bytes > freeBytes()) {
        throw DeviceError("The memory of " + properties().name + " is full. Use fewer bins, or count on the CPU.");
    }
    std::byte* const memory = allocateAligned(bytes);
    std::fill_n(memory, bytes, std::byte{0xa5}); // Garbage, as on a card.
    m_allocated += bytes;
    return {memory, [this, bytes](std::byte* freed) {
                m_allocated -= bytes;
                ::operator delete(freed, alignment);
            }};
}

Buffer EmulatedDevice::allocatePinned(std::size_t bytes) {
    return {allocateAligned(bytes), [](std::byte* freed) { ::operator delete(freed, alignment); }};
}

void EmulatedDevice::zero(void* target, std::size_t bytes) {
    std::fill_n(static_cast<std::byte*>(target), bytes, std::byte{0});
}

void EmulatedDevice::upload(void* target, const void* source, std::size_t bytes) {
    std::copy_n(static_cast<const std::byte*>(source), bytes, static_cast<std::byte*>(target));
}

std::unique_ptr<Stopwatch> EmulatedDevice::makeStopwatch() {
    return std::make_unique<StoppedWatch>();
}

} // namespace warptally::kernels::emulator
