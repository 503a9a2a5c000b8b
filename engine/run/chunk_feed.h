// Brings a dataset, a chunk at a time, to where it is counted.
#pragma once

#include "engine/dataset/subset.h"
#include "engine/run/request.h"
#include "engine/run/uploader.h"

#include <stop_token>

namespace warptally {

struct Chunk {
    SampleView view;     ///< On the device, where there is one. It has several rows only for a region there.
    std::uint64_t first; ///< Its first pixel's index in the dataset.
};

class ChunkFeed {
public:
    using Visit = std::function<void(const Chunk&)>;

    /// `device` is null for the CPU. With `keep`, data that fits stays on the device for the next pass.
    ChunkFeed(Dataset& dataset, Device* device, bool keep);
    /// For `part`, which is `region` of the resident data of `whole`. It uploads nothing, and must not outlive `whole`.
    ChunkFeed(Dataset& part, const ChunkFeed& whole, const PixelRegion& region);

    Device* device() const { return m_device; }
    /// What a pass has left on the device: all the data, or a region's first page.
    const std::optional<SampleView>& resident() const { return m_resident; }
    /// The size of the chunks that the next pass will deliver.
    std::uint64_t chunkPixels() const;

    /// Visits every chunk in order, and adds to the read and upload times. On a device, the next chunk is read and
    /// uploaded while one is visited.
    void pass(const std::stop_token& stop, Timing& timing, const Visit& visit);

private:
    void passInPlace(const Visit& visit) const;
    void passOnHost(const std::stop_token& stop, Timing& timing, const Visit& visit);
    void passOnDevice(const std::stop_token& stop, Timing& timing, const Visit& visit);
    void generateOnDevice(const std::stop_token& stop, Timing& timing, const Visit& visit);
    void allocateOnDevice();
    std::byte* placeOnDevice(std::uint64_t first, unsigned turn) const;

    std::uint64_t pixelsFrom(std::uint64_t first) const { return std::min(m_chunkPixels, m_info.pixels - first); }

    Dataset& m_dataset;
    const DatasetInfo& m_info;
    Device* m_device;
    bool m_keep = true;
    std::uint64_t m_chunkPixels = 0;
    std::optional<Uploader> m_uploader;
    kernels::Buffer m_onDevice;           ///< All the data where `m_keep`, and otherwise two chunks.
    std::optional<SampleView> m_resident; ///< Data that stays on the device: all of it, or a region of its first page.
    std::uint64_t m_pageBytes = 0;        ///< From there to the same region of the next page.
};

} // namespace warptally
