// A real card, as the launch function sees it.
#pragma once

#include "kernels/runtime/device.h"

#include <cuda_runtime.h>

namespace warptally::kernels {

/// Throws DeviceError unless `status` is success. `doing` completes "The GPU failed while …".
void check(cudaError_t status, const char* doing);

class Card final : public Device {
public:
    Card(int index, DeviceProperties properties);
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
    ~Card() override;

    const KernelSet& kernels() const override;
    std::size_t freeBytes() override;
    Buffer allocate(std::size_t bytes) override;
    Buffer allocatePinned(std::size_t bytes) override;
    void zero(void* target, std::size_t bytes) override;
    void upload(void* target, const void* source, std::size_t bytes) override;
    void uploadAside(void* target, const void* pinned, std::size_t bytes) override;
    void finishAside() override;
    void download(void* target, const void* source, std::size_t bytes) override;
    void finish() override;
    std::unique_ptr<Stopwatch> makeStopwatch() override;

    /// Makes this card the calling thread's current one, and returns its stream.
    cudaStream_t select() const;
    void useStream(cudaStream_t stream) { m_stream = stream; }

private:
    int m_index;
    cudaStream_t m_ownStream = nullptr;
    cudaStream_t m_stream = nullptr;
};

} // namespace warptally::kernels
