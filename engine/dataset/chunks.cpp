#include "engine/dataset/chunks.h"

#include "engine/core/host_buffer.h"
#include "engine/dataset/chunked_dataset.h"
#include "engine/dataset/stored_samples.h"

#include <numeric>

namespace warptally {
namespace {

/// Tiles that each lie within a stretch of the file.
Tiling compactTiling(const StridedStorage& storage) {
    std::vector<std::size_t> axes(storage.shape.size());
    std::iota(axes.rbegin(), axes.rend(), 0);
    std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return storage.strides[axis]; });
    StridedStorage tile = storage;
    std::ranges::fill(tile.shape, 1);
    for (const std::size_t axis : axes) {
        // To read across a wide gap costs more than to make another call.
        const bool isFar = storage.strides[axis] > 2 * tile.spannedBytes() + (16 << 10);
        const std::uint64_t step = std::max(storage.strides[axis], volumeOf(tile.shape) * storage.sampleBytes);
        tile.shape[axis] = isFar ? 1 : std::max<std::uint64_t>(std::min(mebibyte / step, storage.shape[axis]), 1);
    }
    return {storage.shape, tile.shape};
}

class StridedChunks final : public Chunks {
public:
    StridedChunks(SharedFile file, StridedStorage storage)
        : Chunks(compactTiling(storage)), m_file(std::move(file)), m_storage(std::move(storage)) {}

    void read(const Box& box, std::byte* target) override {
        StridedStorage part = m_storage;
        part.shape = box.size;
        const HostBuffer stretch(part.spannedBytes());
        m_file->read(part.offset + box.offsetIn({Shape(box.start.size()), {}}, part.strides),
                     {stretch.get(), part.spannedBytes()});
        copyBox(box.size, part.sampleBytes, stretch.get(), part.strides, target, stridesOf(box.size, part.sampleBytes));
        if (part.bigEndian) {
            swapBytes({target, volumeOf(box.size) * part.sampleBytes}, part.sampleBytes);
        }
    }

private:
    SharedFile m_file;
    StridedStorage m_storage;
};

} // namespace

void WholeChunks::read(const Box& box, std::byte* target) {
    const Shape strides = stridesOf(box.size, m_sampleBytes);
    for (const Box& piece : tiling().piecesOf(box)) {
        const Box tile = tiling().tileAround(piece.start);
        if (m_heldStart != tile.start) {
            m_heldStart.reset(); // Decoding may fail.
            m_heldStrides = decode(tile, m_held);
            m_heldStart = tile.start;
        }
        copyBox(piece.size, m_sampleBytes, m_held.data() + piece.offsetIn(tile, m_heldStrides), m_heldStrides,
                target + piece.offsetIn(box, strides), strides);
    }
}

std::uint64_t StridedStorage::spannedBytes() const {
    std::uint64_t bytes = sampleBytes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        bytes += std::min(cappedProduct(shape[axis] - 1, strides[axis]), ~bytes);
    }
    return volumeOf(shape) == 0 ? 0 : bytes;
}

std::unique_ptr<Dataset> openStrided(DatasetInfo info, SharedFile file, StridedStorage storage) {
    const Shape dense = stridesOf(storage.shape, storage.sampleBytes);
    for (std::size_t axis = 0; axis < dense.size(); ++axis) {
        storage.strides[axis] = storage.shape[axis] == 1 ? dense[axis] : storage.strides[axis];
    }
    if (storage.strides == dense || info.pixels == 0) {
        return openStored(std::move(info), std::move(file), {storage.offset, storage.bigEndian});
    }
    return openChunked(std::move(info), std::make_shared<StridedChunks>(std::move(file), std::move(storage)));
}

} // namespace warptally
