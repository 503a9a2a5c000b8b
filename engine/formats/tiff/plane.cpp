#include "engine/formats/tiff/plane.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/dataset/interleave.h"
#include "engine/formats/tiff/rows.h"

#include <algorithm>
#include <cstring>

namespace warptally {
namespace {

/// Sample `index` of a row whose samples are not a whole word.
std::uint64_t packedSample(const std::byte* row, std::uint64_t index, unsigned bits, bool isSigned) {
    std::uint64_t value = 0;
    if (bits == 24) {
        std::memcpy(&value, row + 3 * index, 3); // libtiff puts these in the machine's byte order.
    } else {
        for (std::uint64_t bit = index * bits, end = bit + bits; bit < end;) {
            const auto taken = static_cast<unsigned>(std::min(8 - bit % 8, end - bit));
            value = value << taken |
                    (std::to_integer<unsigned>(row[bit / 8]) >> (8 - bit % 8 - taken) & ((1U << taken) - 1));
            bit += taken;
        }
    }
    const std::uint64_t sign = isSigned ? std::uint64_t{1} << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

class TiffPlane final : public Dataset {
public:
    TiffPlane(std::shared_ptr<TiffFile> file, std::uint64_t directory, TiffLayout layout)
        : Dataset(layout.info), m_layout(std::move(layout)), m_file(std::move(file)), m_directory(directory) {}

    /// A row of tiles that is too large for a chunk is taken in parts, though each part decodes all of it.
    std::uint64_t granule() const override {
        const std::uint64_t rows = m_layout.readByRows() ? 1 : m_layout.pieceHeight;
        return info().width * divideUp(rows, divideUp(rows * info().width * info().pixelBytes(), 96 << 20));
    }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        if (m_layout.planes() == 1) {
            readPlanes({first, first + count, target});
            return;
        }
        m_planar.resize(std::max(m_planar.size(), count * info().pixelBytes()));
        readPlanes({first, first + count, m_planar.data()});
        interleave(m_planar.data(), m_layout.planes(), count, bytesOf(info().type), target);
    }

private:
    /// The planes of these pixels go to `target` one after another.
    struct Wanted {
        std::uint64_t first;
        std::uint64_t end;
        std::byte* target;
    };

    void readPlanes(const Wanted& wanted) {
        if (m_layout.readByRows()) {
            readRows(wanted);
            return;
        }
        const std::uint64_t bandPixels = info().width * m_layout.pieceHeight;
        const std::uint64_t firstBand = wanted.first / bandPixels;
        const std::uint64_t across = m_layout.piecesAcross();
        const std::uint64_t pieces = (divideUp(wanted.end, bandPixels) - firstBand) * across;
        // Small pieces go in groups, which share a handle and a buffer.
        const std::uint64_t group = divideUp(128 << 10, pieceBytes(m_layout.pieceHeight));
        parallelPieces(pieces, group, [&](std::uint64_t start, std::uint64_t size) {
            const HostBuffer buffer(pieceBytes(m_layout.pieceHeight));
            m_file->withHandle(m_directory, [&](TiffHandle& tiff) {
                for (std::uint64_t task = start; task < start + size; ++task) {
                    for (unsigned plane = 0; plane < m_layout.planes(); ++plane) {
                        readPiece(tiff, {plane, firstBand + task / across, task % across}, buffer.get(), wanted);
                    }
                }
            });
        });
    }

    struct Piece {
        unsigned plane;
        std::uint64_t band;
        std::uint64_t column;
    };

    /// Subsampled colour comes in blocks: each Y of the block, then one Cb and one Cr.
    std::uint64_t blockBytes() const { return m_layout.chromaAcross * m_layout.chromaDown + 2; }

    std::uint64_t pieceBytes(std::uint64_t rows) const {
        if (!m_layout.subsampled()) {
            return m_layout.pieceRowBytes() * rows;
        }
        return divideUp(m_layout.pieceWidth, m_layout.chromaAcross) * divideUp(rows, m_layout.chromaDown) *
               blockBytes();
    }

    void readPiece(TiffHandle& tiff, Piece piece, std::byte* buffer, const Wanted& wanted) const {
        const std::uint64_t top = piece.band * m_layout.pieceHeight;
        const std::uint64_t left = piece.column * m_layout.pieceWidth;
        const std::uint64_t rows = std::min(m_layout.pieceHeight, info().height - top);
        const std::uint64_t columns = std::min(m_layout.pieceWidth, info().width - left);
        const std::uint64_t index =
            (piece.plane * m_layout.piecesDown() + piece.band) * m_layout.piecesAcross() + piece.column;
        if (m_layout.isAbsent(index)) {
            for (std::uint64_t row = 0; row < rows; ++row) {
                deliver(nullptr, (top + row) * info().width + left, columns, piece.plane, wanted);
            }
            return;
        }
        const std::uint64_t visibleBytes =
            m_layout.subsampled()
                ? pieceBytes(rows)
                : pieceBytes(rows - 1) + divideUp(columns * m_layout.channelsInPiece() * m_layout.bits, 8);
        tiff.decode(static_cast<std::uint32_t>(index),
                    {buffer, pieceBytes(m_layout.tiled ? m_layout.pieceHeight : rows)}, visibleBytes);
        std::vector<std::byte> expanded;
        for (std::uint64_t row = 0; row < rows; ++row) {
            if (m_layout.subsampled()) {
                expandRow(buffer, row, expanded);
            }
            deliver(m_layout.subsampled() ? expanded.data() : buffer + row * m_layout.pieceRowBytes(),
                    (top + row) * info().width + left, columns, piece.plane, wanted);
        }
    }

    void expandRow(const std::byte* piece, std::uint64_t row, std::vector<std::byte>& pixels) const {
        const std::uint64_t across = m_layout.chromaAcross;
        const std::uint64_t down = m_layout.chromaDown;
        pixels.resize(3 * m_layout.pieceWidth);
        for (std::uint64_t x = 0; x < m_layout.pieceWidth; ++x) {
            const std::byte* const block = piece + pieceBytes(row / down * down) + x / across * blockBytes();
            pixels[3 * x] = block[row % down * across + x % across];
            std::copy_n(block + across * down, 2, &pixels[3 * x + 1]);
        }
    }

    void readRows(const Wanted& wanted) {
        m_rows.resize(m_layout.planes());
        parallelFor(m_rows.size(), [&](std::size_t task, unsigned /*worker*/) {
            const auto plane = static_cast<unsigned>(task);
            // Held here while it is read, so that a stream that has failed is not used again.
            std::unique_ptr<TiffRows> rows = std::move(m_rows[plane]);
            rows = rows ? std::move(rows) : std::make_unique<TiffRows>(m_file->file(), m_directory, m_layout, plane);
            for (std::uint64_t y = wanted.first / info().width; y * info().width < wanted.end; ++y) {
                const bool absent = m_layout.isAbsent(plane * m_layout.piecesDown() + y / m_layout.pieceHeight);
                deliver(absent ? nullptr : rows->row(y), y * info().width, info().width, plane, wanted);
            }
            // A plane that has been read to its end frees its decoder.
            m_rows[plane] = wanted.end == info().pixels ? nullptr : std::move(rows);
        });
    }

    /// Copies those of a row's pixels that are wanted. The row of an absent piece is null.
    void deliver(const std::byte* row, std::uint64_t start, std::uint64_t pixels, std::size_t plane,
                 const Wanted& wanted) const {
        const std::uint64_t from = std::max(start, wanted.first);
        const std::uint64_t to = std::min(start + pixels, wanted.end);
        if (from < to) {
            const std::uint64_t place = plane * (wanted.end - wanted.first) + from - wanted.first;
            copyRow(row, from - start, to - from, wanted.target + place * (info().pixelBytes() / m_layout.planes()));
        }
    }

    void copyRow(const std::byte* row, std::uint64_t column, std::uint64_t pixels, std::byte* target) const {
        const std::uint64_t first = column * m_layout.channelsInPiece();
        const std::uint64_t samples = pixels * m_layout.channelsInPiece();
        const unsigned sampleBytes = bytesOf(info().type);
        if (row != nullptr && info().storedBits == 0) {
            std::memcpy(target, row + first * sampleBytes, samples * sampleBytes);
            return;
        }
        const bool hasSign = isSigned(info().type);
        kernels::withWord(sampleBytes, [&]<class Word>(Word) {
            for (std::uint64_t i = 0; i < samples; ++i) {
                const auto word = static_cast<Word>(
                    row == nullptr ? m_layout.absentBits : packedSample(row, first + i, m_layout.bits, hasSign));
                std::memcpy(target + i * sizeof word, &word, sizeof word);
            }
        });
    }

    TiffLayout m_layout;
    std::shared_ptr<TiffFile> m_file;
    std::uint64_t m_directory;
    std::vector<std::byte> m_planar;
    std::vector<std::unique_ptr<TiffRows>> m_rows; ///< For each plane, where strips are read by rows.
};

} // namespace

std::unique_ptr<TiffHandle> TiffFile::take(std::uint64_t directory) {
    std::unique_ptr<TiffHandle> handle;
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        // Where none is on this directory, the oldest makes room.
        const auto same = std::ranges::find(m_idle, directory, &TiffHandle::directory);
        const auto taken = same != m_idle.end() ? same : m_idle.begin();
        handle = std::move(*taken);
        m_idle.erase(taken);
    }
    return handle && handle->directory() == directory ? std::move(handle)
                                                      : std::make_unique<TiffHandle>(*m_file, directory);
}

std::unique_ptr<Dataset> openTiffPlane(std::shared_ptr<TiffFile> file, std::uint64_t directory, TiffLayout layout) {
    return std::make_unique<TiffPlane>(std::move(file), directory, std::move(layout));
}

} // namespace warptally
