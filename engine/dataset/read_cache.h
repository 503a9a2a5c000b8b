// Reading a dataset a piece at a time.
#pragma once

#include "engine/core/host_buffer.h"
#include "engine/dataset/dataset.h"

#include <functional>
#include <stop_token>

namespace warptally {

/// Room for a run of pixels, with their flags.
class ReadBuffer {
public:
    /// `dataset` must outlive it.
    ReadBuffer(Dataset& dataset, std::uint64_t mostPixels) : m_dataset(dataset), m_mostPixels(mostPixels) {}

    /// They last until the next call. Data that is in memory is not copied. Throws FileError.
    SampleView read(std::uint64_t first, std::uint64_t count);

private:
    Dataset& m_dataset;
    std::uint64_t m_mostPixels;
    HostBuffer m_pixels;
    std::vector<std::uint8_t> m_flags;
};

/// The stretch of a dataset that was read last. A compressed picture is decoded a row of tiles at a time, so whoever
/// picks pixels out of it goes through this, and each is decoded once.
class ReadCache {
public:
    /// It holds at least `leastPixels`. `dataset` must outlive it.
    ReadCache(Dataset& dataset, std::uint64_t leastPixels);

    /// From 1 to `count` pixels from `first` on. They last until the next call. Throws FileError.
    SampleView run(std::uint64_t first, std::uint64_t count);

private:
    Dataset& m_dataset;
    std::uint64_t m_capacity;
    ReadBuffer m_buffer;
    SampleView m_held;
    std::uint64_t m_start = 0;
};

/// Gets a run of pixels, and the index of the first.
using VisitRun = std::function<void(const SampleView& run, std::uint64_t first)>;

/// Reads pixels `first` to `end` in order, a few megabytes and a `multiple` of pixels at a time. Throws Cancelled.
void forEachRun(Dataset& dataset, std::uint64_t first, std::uint64_t end, const std::stop_token& stop,
                const VisitRun& visit, std::uint64_t multiple = 1);

} // namespace warptally
