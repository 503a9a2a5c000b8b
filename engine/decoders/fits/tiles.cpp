#include "engine/decoders/fits/tiles.h"

#include "engine/decoders/fits/plain_tile.h"

#include <cmath>

namespace warptally {
namespace {

Tiling fitsTilingOf(FitsHandle& fits) {
    Tiling tiling;
    for (int axis = fits.hdu().zndim; axis-- != 0;) {
        if (fits.hdu().tilesize[axis] < 1) {
            refuseDamaged(*fits.file(), "FITS", "the size of its tiles is out of range");
        }
        tiling.shape.push_back(static_cast<std::uint64_t>(fits.hdu().znaxis[axis]));
        tiling.tile.push_back(static_cast<std::uint64_t>(fits.hdu().tilesize[axis]));
    }
    requireDecodable(fits.file()->path(), volumeOf(tiling.tile), 8);
    return tiling;
}

int cfitsioTypeOf(SampleType type) {
    switch (type) {
    case SampleType::I16:
        return TSHORT;
    case SampleType::I32:
        return TINT;
    case SampleType::I64:
        return TLONGLONG;
    case SampleType::F32:
        return TFLOAT;
    case SampleType::F64:
        return TDOUBLE;
    default:
        return TBYTE;
    }
}

class FitsTiles final : public WholeChunks {
public:
    FitsTiles(FitsHandle& fits, SampleType type)
        : WholeChunks(fitsTilingOf(fits), bytesOf(type)), m_fits(fits), m_hdu(fits.hdu()), m_type(type),
          m_quantized(isFloat(type) && m_hdu.cn_zscale != 0 && fits.text("ZQUANTIZ") != "NONE") {
        if (m_quantized || !isFloat(type)) {
            m_hdu.quantize_level = 0; // CFITSIO may keep "not quantized" from an image that it has passed.
        } else if (m_hdu.compress_type != GZIP_1 && m_hdu.compress_type != GZIP_2 &&
                   m_hdu.compress_type != NOCOMPRESS) {
            refuseDamaged(*fits.file(), "FITS", "it has floats in a code for integers, and no scale");
        }
        fits.call(ffpscl, 1.0, 0.0);
    }

private:
    /// The number of elements that a tile has in a column of the table. Zero where there is no such column.
    std::uint64_t lengthIn(int column, std::uint64_t tile) {
        LONGLONG length = 0;
        LONGLONG offset = 0;
        if (column > 0) {
            m_fits.call(ffgdesll, column, static_cast<LONGLONG>(tile) + 1, &length, &offset);
        }
        if (length != 0 && (length < 0 || offset < 0 || offset > m_hdu.heapsize || length > m_hdu.heapsize - offset)) {
            refuseDamaged(*m_fits.file(), "FITS", "a tile lies outside its table");
        }
        return static_cast<std::uint64_t>(length);
    }

    std::string bytesOfTile(std::uint64_t tile, std::uint64_t count) {
        std::string bytes(count, '\0');
        m_fits.call(ffgcv, TBYTE, m_hdu.cn_compressed, static_cast<LONGLONG>(tile) + 1, 1, std::ssize(bytes), nullptr,
                    bytes.data(), nullptr);
        return bytes;
    }

    /// CFITSIO believes the size that a tile gives itself. A smaller one would leave samples unwritten, and no error.
    void requireOwnSize(std::uint64_t tile, std::uint64_t length, std::uint64_t pixels) {
        bool fits = true;
        if (length == 0) { // Floats that could not be quantized are in another column.
            fits = m_hdu.cn_uncompressed > 0 ? lengthIn(m_hdu.cn_uncompressed, tile) == pixels
                                             : lengthIn(m_hdu.cn_gzip_data, tile) != 0;
        } else if (m_hdu.compress_type == HCOMPRESS_1) {
            const std::string head = bytesOfTile(tile, std::min<std::uint64_t>(length, 10));
            fits = bigAt(head, 2, 4) * bigAt(head, 6, 4) == pixels;
        }
        if (!fits) {
            refuseDamaged(*m_fits.file(), "FITS", "a tile has a wrong number of pixels");
        }
    }

    Shape decode(const Box& box, std::vector<std::byte>& samples) override {
        std::uint64_t tile = 0;
        std::vector<long> from;
        std::vector<long> to;
        for (std::size_t axis = 0; axis < box.start.size(); ++axis) {
            tile = tile * divideUp(tiling().shape[axis], tiling().tile[axis]) + box.start[axis] / tiling().tile[axis];
            from.insert(from.begin(), static_cast<long>(box.start[axis] + 1));
            to.insert(to.begin(), static_cast<long>(box.start[axis] + box.size[axis]));
        }
        samples.assign(volumeOf(box.size) * bytesOf(m_type), {});
        const std::uint64_t length = lengthIn(m_hdu.cn_compressed, tile);
        requireOwnSize(tile, length, volumeOf(box.size));
        if (length != 0 && m_hdu.compress_type == NOCOMPRESS) {
            decodePlainTile(m_fits, tile, bytesOfTile(tile, length), m_type, m_quantized, samples);
        } else {
            std::vector<long> steps(from.size(), 1);
            float nan32 = std::nanf("");
            double nan64 = std::nan("");
            void* const nan = m_type == SampleType::F32 ? static_cast<void*>(&nan32) : &nan64;
            int anyBlank = 0;
            // Asked for blanks in floats that are not quantized, CFITSIO would make NaN of infinities too.
            m_fits.call(ffgsv, cfitsioTypeOf(m_type), from.data(), to.data(), steps.data(),
                        m_quantized && length != 0 ? nan : nullptr, samples.data(), &anyBlank);
        }
        return stridesOf(box.size, bytesOf(m_type));
    }

    FitsHandle& m_fits;
    FITSfile& m_hdu;
    SampleType m_type;
    bool m_quantized;
};

} // namespace

std::unique_ptr<Chunks> openFitsTiles(FitsHandle& fits, SampleType type) {
    return std::make_unique<FitsTiles>(fits, type);
}

} // namespace warptally
