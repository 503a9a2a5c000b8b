// TIFF through libtiff, a row of strips or tiles at a time, decoded on all cores.
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/data/palette.h"
#include "engine/data/readers.h"
#include "engine/data/tiff_layout.h"

#include <fmt/format.h>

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

class TiffDataset final : public Dataset {
public:
    TiffDataset(TiffLayout layout, InputFile file, std::uint64_t pageOffset)
        : Dataset(layout.info), m_layout(std::move(layout)), m_file(std::move(file)), m_pageOffset(pageOffset),
          m_decoders(workerCount()) {}

    std::uint64_t granule() const override { return info().width * m_layout.pieceHeight; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t firstBand = first / granule();
        const std::uint64_t bands = divideUp(first + count, granule()) - firstBand;
        const std::uint64_t across = m_layout.piecesAcross();
        parallelFor(bands * across, [&](std::size_t task, unsigned worker) {
            for (unsigned plane = 0; plane < m_layout.planes(); ++plane) {
                readPiece(decoderOf(worker), {plane, firstBand + task / across, task % across}, first, count, target);
            }
        });
    }

private:
    struct Decoder {
        std::unique_ptr<TiffHandle> tiff;
        std::unique_ptr<std::byte[]> piece;
    };

    struct Piece {
        unsigned plane;
        std::uint64_t band;
        std::uint64_t column;
    };

    Decoder& decoderOf(unsigned worker) {
        Decoder& decoder = m_decoders[worker];
        if (!decoder.piece) {
            decoder.tiff = std::make_unique<TiffHandle>(m_file);
            decoder.tiff->selectPage(m_pageOffset);
            decoder.piece =
                std::make_unique_for_overwrite<std::byte[]>(m_layout.pieceRowBytes() * m_layout.pieceHeight);
        }
        return decoder;
    }

    /// Decodes a piece, and copies those of its pixels that are among the `count` from `first` on.
    void readPiece(Decoder& decoder, Piece piece, std::uint64_t first, std::uint64_t count, std::byte* target) const {
        const std::uint64_t top = piece.band * m_layout.pieceHeight;
        const std::uint64_t left = piece.column * m_layout.pieceWidth;
        const std::uint64_t rows = std::min(m_layout.pieceHeight, info().height - top);
        const std::uint64_t columns = std::min(m_layout.pieceWidth, info().width - left);
        const std::uint64_t index =
            (piece.plane * m_layout.piecesDown() + piece.band) * m_layout.piecesAcross() + piece.column;
        decoder.tiff->decode(
            static_cast<std::uint32_t>(index),
            {decoder.piece.get(), m_layout.pieceRowBytes() * (m_layout.tiled ? m_layout.pieceHeight : rows)});
        for (std::uint64_t row = 0; row < rows; ++row) {
            const std::uint64_t rowStart = (top + row) * info().width + left;
            const std::uint64_t from = std::max(rowStart, first);
            const std::uint64_t to = std::min(rowStart + columns, first + count);
            if (from < to) {
                copyRow(decoder.piece.get() + row * m_layout.pieceRowBytes(), from - rowStart, to - from,
                        target + (from - first) * info().pixelBytes() +
                            std::size_t{piece.plane} * bytesOf(info().type));
            }
        }
    }

    void copyRow(const std::byte* row, std::uint64_t column, std::uint64_t pixels, std::byte* target) const {
        const std::uint64_t first = column * m_layout.channelsInPiece();
        const std::uint64_t samples = pixels * m_layout.channelsInPiece();
        const std::size_t planes = m_layout.planes();
        const bool packed = info().storedBits != 0;
        const bool isSigned = encodingOf(info().type).flip != 0;
        kernels::withWord(bytesOf(info().type), [&]<class Word>(Word word) {
            if (!packed && planes == 1) {
                std::memcpy(target, row + first * sizeof word, samples * sizeof word);
                return;
            }
            for (std::uint64_t i = 0; i < samples; ++i) {
                if (packed) {
                    word = static_cast<Word>(packedSample(row, first + i, m_layout.bits, isSigned));
                } else {
                    std::memcpy(&word, row + (first + i) * sizeof word, sizeof word);
                }
                std::memcpy(target + i * planes * sizeof word, &word, sizeof word);
            }
        });
    }

    TiffLayout m_layout;
    InputFile m_file;
    std::uint64_t m_pageOffset;
    std::vector<Decoder> m_decoders; ///< One for each thread, made when it first has work.
};

std::optional<Palette> paletteOf(const TiffHandle& tiff, const TiffLayout& layout) {
    std::array<const std::uint16_t*, 3> maps{};
    if (!layout.palette || layout.bits > 16 ||
        TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) != 1) {
        return std::nullopt;
    }
    Palette palette{SampleType::U16, 3, {}};
    for (std::size_t index = 0; index < std::size_t{1} << layout.bits; ++index) {
        palette.colors.insert(palette.colors.end(), {maps[0][index], maps[1][index], maps[2][index]});
    }
    return palette;
}

std::unique_ptr<Dataset> openTiff(InputFile file, const FileSource& source, const std::stop_token& stop) {
    std::vector<std::uint64_t> pages;
    TiffLayout layout;
    std::optional<Palette> palette;
    {
        TiffHandle tiff(file);
        do {
            throwIfStopped(stop);
            pages.push_back(TIFFCurrentDirOffset(tiff.get()));
        } while (tiff.nextPage());
        requirePage(source, pages.size());
        tiff.selectPage(pages[source.page]);
        layout = tiffLayoutOf(tiff, file);
        palette = source.palette == PaletteUse::Color ? paletteOf(tiff, layout) : std::nullopt;
    }
    layout.info.pages = pages.size();
    if (pages.size() > 1) {
        layout.info.notices.push_back(fmt::format("This file has {}. Only page {} is counted (they count from 0).",
                                                  counted(pages.size(), "page"), source.page));
    }
    std::unique_ptr<Dataset> dataset =
        std::make_unique<TiffDataset>(std::move(layout), std::move(file), pages[source.page]);
    return palette ? withPalette(std::move(dataset), std::move(*palette)) : std::move(dataset);
}

} // namespace

Reader tiffReader() {
    using namespace std::string_view_literals;
    return {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, {".tif", ".tiff"}, openTiff};
}

} // namespace warptally
