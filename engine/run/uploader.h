// From a dataset, through pinned memory, to a device.
#pragma once

#include "engine/core/method.h"
#include "engine/dataset/dataset.h"

#include <stop_token>

namespace warptally {

struct Arrival {
    SampleView view;
    double readSeconds = 0;
    double uploadSeconds = 0;
};

class Uploader {
public:
    Uploader(Dataset& dataset, Device& device, std::uint64_t mostPixels);

    /// Does not use the device's queue.
    Arrival bring(std::uint64_t first, std::uint64_t count, std::byte* target, const std::stop_token& stop);

private:
    /// These two add their times to `arrival`.
    void bringPiece(std::uint64_t first, std::uint64_t count, std::size_t buffer, std::byte* target, Arrival& arrival);
    void finish(Arrival& arrival);
    std::byte* bufferAt(std::size_t buffer) const;

    Dataset& m_dataset;
    Device& m_device;
    std::uint64_t m_bufferPixels;
    std::size_t m_buffers = 1;
    kernels::Buffer m_pinned;
};

} // namespace warptally
