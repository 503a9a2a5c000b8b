// Windows and OS/2 bitmaps. A bit field gives its stored value, so 5 bits give 0 to 31.
#include "engine/core/wording.h"
#include "engine/dataset/palette.h"
#include "engine/formats/format.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <bit>

namespace warptally {
namespace {

constexpr std::uint64_t bmpFileHeaderBytes = 14;

bool beginsLikeBmp(std::string_view head, std::string_view /*suffix*/) {
    constexpr std::array<std::uint64_t, 8> headerSizes{12, 16, 40, 52, 56, 64, 108, 124};
    return head.size() >= 18 && head.starts_with("BM") && std::ranges::count(headerSizes, littleAt(head, 14, 4)) != 0;
}

class BmpDecoder {
public:
    BmpDecoder(const InputFile& file, std::stop_token stop) : m_file(file), m_stop(std::move(stop)) { readHeader(); }

    std::unique_ptr<Dataset> decode(PaletteUse paletteUse) {
        if (isRunLength()) {
            // A run of two bytes gives at most 255 pixels. Jumps give more, and are allowed for in small pictures.
            requireBytes(m_file, "BMP", 0, m_width * m_height > 1 << 24 ? m_width * m_height / 128 : 0);
        } else {
            const std::uint64_t lastRow = divideUp(m_width * m_bits, 8); // Some writers leave out its padding.
            requireBytes(m_file, "BMP", m_offset, cappedProduct(stride(), m_height - 1));
            requireBytes(m_file, "BMP", m_offset + stride() * (m_height - 1), lastRow);
        }
        auto picture = std::make_unique<MemoryDataset>(describe());
        if (!isRunLength()) {
            readRows(*picture);
        } else if (const std::uint64_t skipped = readRuns(*picture); skipped != 0) {
            picture->addNotice(
                fmt::format("This BMP stores no value for {}. They are counted as index 0, as Windows draws them.",
                            counted(skipped, "pixel")));
        }
        if (m_bits <= 8 && paletteUse != PaletteUse::Index) {
            return withPalette(std::move(picture), palette());
        }
        return picture;
    }

private:
    enum Compression : std::uint64_t { Plain, Rle8, Rle4, BitFields, EmbeddedJpeg, EmbeddedPng, AlphaBitFields };

    bool isRunLength() const { return m_compression == Rle8 || m_compression == Rle4; }
    std::uint64_t stride() const { return divideUp(m_width * m_bits, 32) * 4; }
    std::byte* rowOf(MemoryDataset& picture, std::uint64_t stored) const {
        return picture.row(m_topDown ? stored : m_height - 1 - stored);
    }

    void readHeader() {
        const std::string head = bytesAt(m_file, 0, 160);
        m_offset = littleAt(head, 10, 4);
        m_headerBytes = littleAt(head, 14, 4);
        requireBytes(m_file, "BMP", bmpFileHeaderBytes, m_headerBytes);
        const std::string_view header = std::string_view(head).substr(bmpFileHeaderBytes, m_headerBytes);
        const bool isCore = m_headerBytes == 12;
        const std::int64_t width = static_cast<std::int32_t>(littleAt(header, 4, isCore ? 2 : 4));
        const std::int64_t height = static_cast<std::int32_t>(isCore ? littleAt(header, 6, 2) : littleAt(header, 8, 4));
        m_bits = static_cast<unsigned>(littleAt(header, isCore ? 10 : 14, 2));
        m_compression = littleAt(header, 16, 4);
        m_colors = littleAt(header, 32, 4);
        if (width <= 0 || height == 0 || m_offset < bmpFileHeaderBytes + m_headerBytes) {
            refuseDamaged(m_file, "BMP", "its header gives no size, or no place for the pixels");
        }
        m_width = static_cast<std::uint64_t>(width);
        m_height = static_cast<std::uint64_t>(std::abs(height));
        m_topDown = height < 0;

        const bool hasMasks = (m_compression == BitFields || m_compression == AlphaBitFields) && m_headerBytes != 64;
        const bool plainDepth = m_bits == 24 || (std::has_single_bit(m_bits) && m_bits <= 32);
        if (!(m_compression == Plain && plainDepth) && !(m_compression == Rle8 && m_bits == 8) &&
            !(m_compression == Rle4 && m_bits == 4) && !(hasMasks && (m_bits == 16 || m_bits == 32))) {
            refuseFeature(m_file, "BMP",
                          m_compression == EmbeddedJpeg || m_compression == EmbeddedPng
                              ? "JPEG, PNG or 24-bit run-length data inside it"
                              : fmt::format("{} bits a pixel with compression {}", m_bits, m_compression));
        }
        if (hasMasks) {
            readMasks(head);
        } else if (m_bits == 16) {
            m_masks = {0x7c00, 0x3e0, 0x1f};
        } else if (m_bits > 16) {
            m_masks = {0xff0000, 0xff00, 0xff};
        }
    }

    /// They lie in the same place whether the header includes them or they follow it.
    void readMasks(std::string_view head) {
        const std::size_t count = m_headerBytes >= 56 || m_compression == AlphaBitFields ? 4 : 3;
        for (std::size_t channel = 0; channel < count; ++channel) {
            const auto mask = static_cast<std::uint32_t>(littleAt(head, 54 + 4 * channel, 4));
            const bool gapless =
                mask == 0 || std::countl_zero(mask) + std::popcount(mask) + std::countr_zero(mask) == 32;
            if (!gapless || std::uint64_t{mask} >> m_bits != 0 || m_offset < 54 + 4 * count) {
                refuseDamaged(m_file, "BMP", "its bit fields do not fit a pixel");
            }
            if (mask != 0 || channel < 3) {
                m_masks.push_back(mask);
            }
        }
    }

    DatasetInfo describe() const {
        const Channels channels = m_bits <= 8 ? Channels{ChannelRole::Index} : colorChannels(m_masks.size());
        int widest = m_bits <= 8 ? static_cast<int>(m_bits) : 0;
        for (const std::uint32_t mask : m_masks) {
            widest = std::max(widest, std::popcount(mask));
        }
        const SampleType type = widest > 16 ? SampleType::U32 : widest > 8 ? SampleType::U16 : SampleType::U8;
        DatasetInfo info = pictureInfo(m_file.path(), "bmp", type, channels, m_width, m_height);
        info.storedBits = static_cast<unsigned>(widest) == 8 * bytesOf(type) ? 0 : static_cast<unsigned>(widest);
        return info;
    }

    void readRows(MemoryDataset& picture) const {
        const unsigned sampleBytes = bytesOf(picture.info().type);
        for (std::uint64_t y = 0; y < m_height; ++y) {
            throwIfStopped(m_stop);
            const std::string row = bytesAt(m_file, m_offset + y * stride(), stride());
            std::byte* out = rowOf(picture, y);
            for (std::uint64_t bit = 0; bit < m_width * m_bits; bit += m_bits) {
                const std::uint64_t pixel = littleAt(row, bit / 8, (m_bits + 7) / 8);
                if (m_bits <= 8) {
                    *out++ = static_cast<std::byte>(pixel >> (8 - m_bits - bit % 8) & ((1U << m_bits) - 1));
                }
                for (const std::uint32_t mask : m_masks) {
                    const std::uint64_t sample = (pixel & mask) >> std::countr_zero(mask);
                    for (unsigned byte = 0; byte < sampleBytes; ++byte) {
                        *out++ = static_cast<std::byte>(sample >> 8 * byte);
                    }
                }
            }
        }
    }

    /// Returns how many pixels the runs jump over.
    std::uint64_t readRuns(MemoryDataset& picture) const {
        std::fill_n(picture.row(0), picture.info().bytes(), std::byte{0});
        ByteCursor cursor(m_file, "BMP", m_offset, m_stop);
        std::uint64_t x = 0;
        std::uint64_t y = 0;
        std::uint64_t left = picture.info().pixels;
        const auto put = [&](unsigned byte, unsigned place) {
            if (y >= m_height || x >= stride() * 8 / m_bits) {
                refuseDamaged(m_file, "BMP", "a run leaves the picture");
            }
            if (x < m_width) { // Some writers encode a row's padding too.
                rowOf(picture, y)[x] =
                    static_cast<std::byte>(m_bits == 8 ? byte : byte >> (place % 2 == 0 ? 4 : 0) & 15);
                --left;
            }
            ++x;
        };
        while (left != 0) {
            const unsigned count = cursor.take();
            const unsigned code = cursor.take();
            if (count != 0) {
                for (unsigned i = 0; i < count; ++i) {
                    put(code, i);
                }
            } else if (code == 0) {
                x = 0;
                ++y;
            } else if (code == 1) {
                break;
            } else if (code == 2) {
                x += cursor.take();
                y += cursor.take();
            } else {
                for (unsigned i = 0, byte = 0; i < code; ++i) {
                    byte = m_bits == 8 || i % 2 == 0 ? cursor.take() : byte;
                    put(byte, i);
                }
                if (divideUp(code * m_bits, 8) % 2 != 0) {
                    cursor.take();
                }
            }
        }
        return left;
    }

    Palette palette() const {
        const std::uint64_t start = bmpFileHeaderBytes + m_headerBytes;
        const std::uint64_t entryBytes = m_headerBytes == 12 ? 3 : 4;
        const std::uint64_t most = std::uint64_t{1} << m_bits;
        const std::uint64_t count = std::min({m_colors == 0 ? most : m_colors, most, (m_offset - start) / entryBytes});
        const std::string entries = bytesAt(m_file, start, count * entryBytes);
        Palette result;
        for (std::size_t at = 0; at + entryBytes <= entries.size(); at += entryBytes) {
            for (const std::size_t place : {2U, 1U, 0U}) {
                result.colors.push_back(static_cast<unsigned char>(entries[at + place]));
            }
        }
        return result;
    }

    const InputFile& m_file;
    std::stop_token m_stop;
    std::uint64_t m_offset = 0;
    std::uint64_t m_headerBytes = 0;
    std::uint64_t m_width = 0;
    std::uint64_t m_height = 0;
    std::uint64_t m_compression = Plain;
    std::uint64_t m_colors = 0;
    unsigned m_bits = 0;
    bool m_topDown = false;
    std::vector<std::uint32_t> m_masks; ///< R, G, B and perhaps A. None for a palette.
};

std::unique_ptr<Dataset> openBmp(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    return BmpDecoder(file, stop).decode(source.palette);
}

} // namespace

Format bmpFormat() {
    return {"BMP", Content::Picture, openSingle<openBmp>, {".bmp"}, {"image/bmp"}, {}, beginsLikeBmp};
}

} // namespace warptally
