#include "engine/formats/tiff/rows.h"

#include "engine/dataset/stored_samples.h"
#include "engine/formats/tiff/codec_headers.h"

namespace warptally {

TiffRows::TiffRows(SharedFile file, std::uint64_t directory, const TiffLayout& layout, unsigned plane)
    : m_file(std::move(file)), m_directory(directory), m_layout(layout), m_plane(plane), m_row(layout.pieceRowBytes()) {
}

const std::byte* TiffRows::row(std::uint64_t y) {
    if (m_band != y / m_layout.pieceHeight || y + 1 < m_next) {
        startStrip(y / m_layout.pieceHeight);
    }
    if (y > m_next && m_stream && m_stream->skip((y - m_next) * m_row.size())) {
        m_next = y;
    }
    for (; m_next <= y; ++m_next) {
        decodeNext();
    }
    return m_row.data();
}

void TiffRows::startStrip(std::uint64_t band) {
    m_band = band;
    m_next = band * m_layout.pieceHeight;
    m_tiff = std::make_unique<TiffHandle>(*m_file, m_directory);
    const auto compression = m_tiff->field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    m_predictor = PREDICTOR_NONE;
    std::optional<StripCodec> codec;
    if (compression == COMPRESSION_NONE || compression == COMPRESSION_PACKBITS) {
        codec = compression == COMPRESSION_NONE ? StripCodec::None : StripCodec::PackBits;
    } else if (compression == COMPRESSION_LZW || compression == COMPRESSION_ADOBE_DEFLATE ||
               compression == COMPRESSION_DEFLATE) {
        codec = compression == COMPRESSION_LZW ? StripCodec::Lzw : StripCodec::Deflate;
        m_predictor = m_tiff->field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE);
    }
    const auto strip = static_cast<std::uint32_t>(m_plane * m_layout.piecesDown() + band);
    const std::uint64_t offset = TIFFGetStrileOffset(m_tiff->get(), strip);
    if (compression == COMPRESSION_WEBP) {
        requireWebpWidth(*m_file, offset, m_layout.info.width);
    }
    // What is rare is left to libtiff: reversed bits, odd sizes of sample, and the LZW from before TIFF 6.
    const bool wholeWords = m_layout.info.storedBits == 0;
    const bool usual = m_tiff->field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB &&
                       (m_predictor == PREDICTOR_NONE ? m_layout.bits != 24
                                                      : wholeWords && (m_predictor == PREDICTOR_HORIZONTAL ||
                                                                       m_predictor == PREDICTOR_FLOATINGPOINT)) &&
                       (codec != StripCodec::Lzw || bytesAt(*m_file, offset, 1) == "\x80");
    const std::uint64_t bytes = TIFFGetStrileByteCount(m_tiff->get(), strip);
    m_stream = codec && usual ? openStripStream(m_file, offset, bytes, *codec) : nullptr;
    if (!m_stream) {
        requireDecodable(m_file->path(), bytes, 1);
    }
}

void TiffRows::decodeNext() {
    if (!m_stream) {
        m_tiff->decodeRow(static_cast<std::uint32_t>(m_next), static_cast<std::uint16_t>(m_plane), m_row);
        return;
    }
    m_stream->read(m_row);
    if (m_next + 1 == m_layout.info.height || (m_next + 1) % m_layout.pieceHeight == 0) {
        m_stream->finish();
    }
    if (m_predictor == PREDICTOR_FLOATINGPOINT) {
        undoFloatPredictor();
        return;
    }
    if (m_layout.info.storedBits == 0 && TIFFIsBigEndian(m_tiff->get()) != 0) {
        swapBytes(m_row, bytesOf(m_layout.info.type));
    }
    if (m_predictor == PREDICTOR_HORIZONTAL) {
        kernels::withWord(bytesOf(m_layout.info.type), [&]<class Word>(Word) {
            const std::size_t step = m_layout.channelsInPiece();
            std::byte* const samples = m_row.data();
            for (std::size_t i = step, end = m_row.size() / sizeof(Word); i < end; ++i) {
                const auto sum = static_cast<Word>(wordAt<Word>(samples, i) + wordAt<Word>(samples, i - step));
                std::memcpy(samples + i * sizeof sum, &sum, sizeof sum);
            }
        });
    }
}

/// The row has the highest byte of every sample, then the next and so on, each as a difference.
void TiffRows::undoFloatPredictor() {
    std::vector<std::byte> bytes = m_row;
    for (std::size_t step = m_layout.channelsInPiece(), i = step; i < bytes.size(); ++i) {
        bytes[i] =
            static_cast<std::byte>(std::to_integer<unsigned>(bytes[i]) + std::to_integer<unsigned>(bytes[i - step]));
    }
    const std::size_t size = bytesOf(m_layout.info.type);
    const std::size_t samples = bytes.size() / size;
    for (std::size_t place = 0; place < size; ++place) {
        for (std::size_t i = 0; i < samples; ++i) {
            m_row[i * size + place] = bytes[(size - 1 - place) * samples + i];
        }
    }
}

} // namespace warptally
