#include "engine/dataset/chunked_dataset.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"

#include <mutex>

namespace warptally {
namespace {

constexpr std::uint64_t mostWindowBytes = 64 * mebibyte;

/// Enough to keep the cores busy, and little enough for an early first chart.
std::uint64_t usualWindowBytes() {
    return std::clamp(workerCount(), 2U, 8U) * (4 * mebibyte);
}

/// Decodes a window of pixels at a time, and serves reads from that.
class ChunkedDataset final : public Dataset {
public:
    ChunkedDataset(DatasetInfo description, std::shared_ptr<Chunks> source, std::optional<std::size_t> channelAxis)
        : Dataset(std::move(description)), m_chunks(std::move(source)),
          m_channelAxis(channelAxis), m_pixels{withChannels(m_chunks->tiling().shape, 1),
                                               withChannels(m_chunks->tiling().tile, 1)} {
        for (std::uint64_t& side : m_pixels.tile) {
            while (side > 1 && cappedProduct(volumeOf(m_pixels.tile), info().pixelBytes()) > mostWindowBytes) {
                side = divideUp(side, 2);
            }
        }
    }

    bool mayBeShared() const override { return true; }
    std::shared_ptr<Chunks> chunks() const override { return m_chunks; }

    std::shared_ptr<Dataset> byTiles() const override {
        const std::size_t axis = slabAxis();
        if (axis == m_pixels.shape.size() ||
            m_pixels.tile[axis] * stridesOf(m_pixels.shape, info().pixelBytes())[axis] <= mostSlabBytes) {
            return nullptr;
        }
        DatasetInfo reordered = info();
        reordered.tileOrder = m_pixels;
        return std::make_shared<ChunkedDataset>(std::move(reordered), m_chunks, m_channelAxis);
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::scoped_lock lock(m_mutex);
        const std::uint64_t pixelBytes = info().pixelBytes();
        for (const std::uint64_t end = first + count; first < end;) {
            if (first < m_first || first >= m_end) {
                load(first);
            }
            const std::uint64_t run = std::min(end, m_end) - first;
            target = std::copy_n(m_window.get() + (first - m_first) * pixelBytes, run * pixelBytes, target);
            first += run;
        }
    }

private:
    /// The same on every machine, because it decides which of several equal extremes is found first.
    static constexpr std::uint64_t mostSlabBytes = 16 * mebibyte;

    Shape withChannels(Shape shape, std::uint64_t length) const {
        if (m_channelAxis) {
            shape[*m_channelAxis] = length;
        }
        return shape;
    }

    /// The slowest along which a tile has several pixels.
    std::size_t slabAxis() const {
        return std::ranges::find_if(m_pixels.tile, [](std::uint64_t side) { return side > 1; }) - m_pixels.tile.begin();
    }

    /// One box that is a run in C order. It has whole tiles where that fits in a window. Sets `m_first`.
    std::vector<Box> rowsAround(std::uint64_t pixel) {
        const Shape strides = stridesOf(m_pixels.shape, 1);
        Box box{Shape(strides.size()), m_pixels.shape};
        for (std::size_t axis = 0; axis < strides.size(); ++axis) {
            const std::uint64_t stepBytes = strides[axis] * info().pixelBytes();
            const bool fits = stepBytes <= (axis < slabAxis() ? usualWindowBytes() : mostWindowBytes);
            const std::uint64_t side = m_pixels.tile[axis];
            const std::uint64_t steps =
                !fits ? 1
                      : std::min(std::max<std::uint64_t>(usualWindowBytes() / stepBytes / side, 1) * side,
                                 mostWindowBytes / stepBytes);
            box.start[axis] = pixel / strides[axis] % m_pixels.shape[axis] / steps * steps;
            box.size[axis] = std::min(steps, m_pixels.shape[axis] - box.start[axis]);
            if (fits) {
                break;
            }
        }
        m_first = box.offsetIn({Shape(strides.size()), {}}, strides);
        return {box};
    }

    /// Tiles that follow one another. Sets `m_first`.
    std::vector<Box> tilesFrom(std::uint64_t pixel) {
        const std::uint64_t tileBytes = volumeOf(m_pixels.tile) * info().pixelBytes();
        const std::uint64_t most =
            std::max(usualWindowBytes() / tileBytes,
                     std::min<std::uint64_t>(mostWindowBytes / tileBytes, std::min(workerCount(), 8U)));
        m_first = pixel - m_pixels.locate(pixel).within;
        std::vector<Box> tiles;
        for (pixel = m_first; pixel < info().pixels && tiles.size() < most; pixel += volumeOf(tiles.back().size)) {
            tiles.push_back(m_pixels.locate(pixel).tile);
        }
        return tiles;
    }

    void load(std::uint64_t pixel) {
        m_end = 0; // Decoding may fail.
        struct Piece {
            Box box;
            std::uint64_t offset;
            Shape strides;
        };
        std::vector<Piece> pieces;
        std::uint64_t bytes = 0;
        for (Box box : info().tileOrder ? tilesFrom(pixel) : rowsAround(pixel)) {
            const Shape strides = withChannels(stridesOf(box.size, info().pixelBytes()), bytesOf(info().type));
            box.size = withChannels(box.size, info().channelCount());
            for (const Box& piece : m_chunks->tiling().piecesOf(box)) {
                pieces.push_back({piece, bytes + piece.offsetIn(box, strides), strides});
            }
            bytes += volumeOf(box.size) * bytesOf(info().type);
        }
        if (bytes > m_capacity) {
            m_window = HostBuffer(bytes);
            m_capacity = bytes;
        }
        const std::stop_token stop = StopScope::current();
        parallelFor(pieces.size(), [&](std::size_t task, unsigned /*worker*/) {
            throwIfStopped(stop);
            const StopScope scope(stop);
            readPiece(pieces[task].box, m_window.get() + pieces[task].offset, pieces[task].strides);
        });
        m_end = m_first + bytes / info().pixelBytes();
    }

    void readPiece(const Box& box, std::byte* target, const Shape& strides) const {
        const unsigned bytes = bytesOf(info().type);
        const Shape dense = stridesOf(box.size, bytes);
        bool isRun = true;
        for (std::size_t axis = 0; axis < dense.size(); ++axis) {
            isRun &= box.size[axis] == 1 || dense[axis] == strides[axis];
        }
        if (isRun) {
            m_chunks->read(box, target);
            return;
        }
        const HostBuffer samples(volumeOf(box.size) * bytes);
        m_chunks->read(box, samples.get());
        copyBox(box.size, bytes, samples.get(), dense, target, strides);
    }

    std::shared_ptr<Chunks> m_chunks;
    std::optional<std::size_t> m_channelAxis;
    Tiling m_pixels; ///< Here the axis of the channels has the length 1.
    std::mutex m_mutex;
    HostBuffer m_window;
    std::uint64_t m_capacity = 0;
    std::uint64_t m_first = 0;
    std::uint64_t m_end = 0;
};

} // namespace

std::unique_ptr<Dataset> openChunked(DatasetInfo info, std::shared_ptr<Chunks> chunks,
                                     std::optional<std::size_t> channelAxis) {
    return std::make_unique<ChunkedDataset>(std::move(info), std::move(chunks), channelAxis);
}

} // namespace warptally
