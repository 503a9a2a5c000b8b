#include "engine/formats/fits/tiles.h"

#include "engine/core/wording.h"
#include "engine/formats/fits/codes.h"
#include "engine/formats/fits/plain_tile.h"
#include "engine/io/gzip.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace warptally {
namespace {

class FitsTiles final : public Dataset {
public:
    FitsTiles(DatasetInfo description, std::shared_ptr<FitsHandle> fits)
        : Dataset(std::move(description)), m_fits(std::move(fits)), m_unit(m_fits->unit()),
          m_lossless(isFloat(info().type) && (m_unit.cn_zscale == 0 || m_fits->text("ZQUANTIZ") == "NONE")) {
        mutableInfo().isCompressed = true;
        std::uint64_t tilePixels = 1;
        for (std::size_t axis = 0; axis < static_cast<std::size_t>(m_unit.zndim); ++axis) {
            m_axes[axis] = {static_cast<std::uint64_t>(m_unit.znaxis[axis]),
                            static_cast<std::uint64_t>(m_unit.tilesize[axis])};
            tilePixels = cappedProduct(tilePixels, m_axes[axis].ofTile);
        }
        requireDecodable(info().path, tilePixels, 8);
        m_forms.resize(static_cast<std::size_t>(m_unit.numrows));
        if (!m_lossless) {
            m_unit.quantize_level = 0; // CFITSIO may keep "not quantized" from an image that it has passed.
        }
        m_fits->call(ffpscl, 1.0, 0.0);
    }

    std::uint64_t granule() const override {
        return std::min<std::uint64_t>(cappedProduct(m_axes[1].ofTile, m_axes[0].length), 1 << 24);
    }

    /// By rectangles, because CFITSIO reads runs of pixels only from images of up to three axes.
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        const std::uint64_t width = m_axes[0].length;
        for (std::uint64_t at = first, end = at + count; at < end;) {
            Place low{};
            for (std::uint64_t axis = 0, rest = at; axis < low.size(); rest /= m_axes[axis++].length) {
                low[axis] = rest % m_axes[axis].length;
            }
            const std::uint64_t columns = std::min(end - at, width - low[0]);
            const std::uint64_t rows = columns == width ? std::min((end - at) / width, m_axes[1].length - low[1]) : 1;
            Place high = low;
            high[0] += columns - 1;
            high[1] += rows - 1;
            bool allCoded = true;
            for (std::uint64_t tile = tileAt(low), last = tileAt(high); tile <= last; ++tile) {
                allCoded &= verifiedForm(tile) == Form::Coded;
            }
            allCoded ? decode(low, high, Form::Coded, target) : decodeByTiles(low, high, target);
            at += rows * columns;
            target += rows * columns * info().pixelBytes();
        }
    }

private:
    struct Axis {
        std::uint64_t length = 1;
        std::uint64_t ofTile = 1;

        std::uint64_t tiles() const { return divideUp(length, ofTile); }
    };

    /// `Apart` is in another column, as floats are that could not be quantized. `Plain` is NOCOMPRESS in the usual one.
    enum class Form : std::uint8_t { Unverified, Coded, Apart, Plain };

    using Place = std::array<std::uint64_t, MAX_COMPRESS_DIM>;

    std::uint64_t tileAt(const Place& place) const {
        std::uint64_t tile = 0;
        for (std::size_t axis = place.size(); axis-- != 0;) {
            tile = tile * m_axes[axis].tiles() + place[axis] / m_axes[axis].ofTile;
        }
        return tile;
    }

    std::uint64_t pixelsOf(std::uint64_t tile) const {
        std::uint64_t pixels = 1;
        for (const Axis& axis : m_axes) {
            pixels *= std::min(axis.ofTile, axis.length - tile % axis.tiles() * axis.ofTile);
            tile /= axis.tiles();
        }
        return pixels;
    }

    /// The number of elements that a tile has in a column of the table. Zero where there is no such column.
    std::uint64_t lengthIn(int column, std::uint64_t tile) {
        LONGLONG length = 0;
        LONGLONG offset = 0;
        if (column > 0) {
            m_fits->call(ffgdesll, column, static_cast<LONGLONG>(tile) + 1, &length, &offset);
        }
        if (length != 0 &&
            (length < 0 || offset < 0 || offset > m_unit.heapsize || length > m_unit.heapsize - offset)) {
            refuseDamaged(*m_fits->file(), "FITS", "a tile lies outside its table");
        }
        return static_cast<std::uint64_t>(length);
    }

    template <class Elements = std::string>
    Elements elementsIn(int column, std::uint64_t tile) {
        Elements elements(lengthIn(column, tile), 0);
        m_fits->call(ffgcv, sizeof elements[0] == 1 ? TBYTE : TSHORT, column, static_cast<LONGLONG>(tile) + 1, 1,
                     std::ssize(elements), nullptr, elements.data(), nullptr);
        return elements;
    }

    Form verifiedForm(std::uint64_t tile) {
        Form& form = m_forms.at(tile);
        if (form == Form::Unverified) {
            if (!isSound(tile)) {
                refuseDamaged(*m_fits->file(), "FITS",
                              "the " + std::string(m_unit.zcmptype) + " codes of a tile make no sense");
            }
            form = lengthIn(m_unit.cn_compressed, tile) == 0 ? Form::Apart
                   : m_unit.compress_type == NOCOMPRESS      ? Form::Plain
                                                             : Form::Coded;
        }
        return form;
    }

    bool isSound(std::uint64_t tile) {
        const std::uint64_t pixels = pixelsOf(tile);
        const std::uint64_t wholeBytes = pixels * info().pixelBytes();
        const int column = m_unit.cn_compressed;
        if (lengthIn(column, tile) == 0) { // Floats that could not be quantized are in another column.
            const int zipped = m_unit.cn_gzip_data;
            return m_unit.cn_uncompressed > 0
                       ? lengthIn(m_unit.cn_uncompressed, tile) == pixels
                       : zipped > 0 && gunzippedBytes(elementsIn(zipped, tile), wholeBytes) == wholeBytes;
        }
        const auto isWhole = [&](std::optional<std::uint64_t> bytes) {
            const bool ofIntegers = bytes == pixels || bytes == 2 * pixels || bytes == 4 * pixels;
            return m_lossless || info().type == SampleType::I64 ? bytes == wholeBytes : ofIntegers;
        };
        const int pixelBytes = m_unit.rice_bytepix;
        switch (m_unit.compress_type) {
        case RICE_1:
            return !m_lossless && (pixelBytes == 1 || pixelBytes == 2 || pixelBytes == 4) &&
                   riceCodesFit(elementsIn(column, tile), pixels, static_cast<std::uint64_t>(m_unit.rice_blocksize),
                                static_cast<unsigned>(pixelBytes));
        case HCOMPRESS_1:
            return !m_lossless && hcompressCodesFit(elementsIn(column, tile), pixels);
        case PLIO_1:
            return !m_lossless && plioCodesFit(elementsIn<std::vector<std::int16_t>>(column, tile), pixels);
        case GZIP_1:
        case GZIP_2:
            return isWhole(gunzippedBytes(elementsIn(column, tile), 8 * pixels));
        case NOCOMPRESS:
            return true; // Its length is checked as it is decoded.
        default:
            return isWhole(lengthIn(column, tile));
        }
    }

    /// The rectangle lies in one plane of the image.
    void decodeByTiles(const Place& low, const Place& high, std::byte* target) {
        const std::uint64_t bytes = info().pixelBytes();
        std::vector<std::byte> samples;
        for (std::uint64_t tile = tileAt(low), last = tileAt(high); tile <= last; ++tile) {
            Place from{};
            Place to{};
            std::uint64_t plane = 0; // Its first pixel in the tile.
            for (std::uint64_t axis = 0, rest = tile, step = 1; axis < from.size(); rest /= m_axes[axis++].tiles()) {
                from[axis] = rest % m_axes[axis].tiles() * m_axes[axis].ofTile;
                to[axis] = std::min(from[axis] + m_axes[axis].ofTile, m_axes[axis].length) - 1;
                plane += axis < 2 ? 0 : (low[axis] - from[axis]) * step;
                step *= to[axis] - from[axis] + 1;
            }
            samples.resize(pixelsOf(tile) * bytes);
            if (m_forms[tile] == Form::Plain) {
                decodePlainTile(*m_fits, tile, elementsIn(m_unit.cn_compressed, tile), info().type, isQuantized(),
                                samples);
            } else {
                decode(from, to, m_forms[tile], samples.data());
            }
            const std::uint64_t left = std::max(low[0], from[0]);
            for (std::uint64_t y = std::max(low[1], from[1]); y <= std::min(high[1], to[1]); ++y) {
                std::copy_n(&samples[(plane + (y - from[1]) * (to[0] - from[0] + 1) + left - from[0]) * bytes],
                            (std::min(high[0], to[0]) - left + 1) * bytes,
                            target + ((y - low[1]) * (high[0] - low[0] + 1) + left - low[0]) * bytes);
            }
        }
    }

    bool isQuantized() const { return isFloat(info().type) && !m_lossless; }

    void decode(const Place& low, const Place& high, Form form, std::byte* target) {
        using Corner = std::array<long, MAX_COMPRESS_DIM>;
        const auto fromOne = [](const Place& place) {
            Corner corner{};
            std::ranges::transform(place, corner.begin(), [](std::uint64_t at) { return static_cast<long>(at) + 1; });
            return corner;
        };
        Corner from = fromOne(low);
        Corner to = fromOne(high);
        Corner steps = fromOne({});
        float nan32 = std::nanf("");
        double nan64 = std::nan("");
        const SampleType type = info().type;
        void* const nan = type == SampleType::F32 ? static_cast<void*>(&nan32) : &nan64;
        int anyBlank = 0;
        // Asked for blanks in floats that are not quantized, CFITSIO would make NaN of infinities too.
        m_fits->call(ffgsv, libraryType(type), from.data(), to.data(), steps.data(),
                     isQuantized() && form == Form::Coded ? nan : nullptr, target, &anyBlank);
    }

    static int libraryType(SampleType type) {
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

    std::shared_ptr<FitsHandle> m_fits;
    FITSfile& m_unit;
    bool m_lossless; ///< Floats that are not quantized.
    std::array<Axis, MAX_COMPRESS_DIM> m_axes;
    std::vector<Form> m_forms;
};

} // namespace

void requireSoundTileKeywords(const InputFile& file, std::uint64_t offset, const std::stop_token& stop) {
    constexpr std::uint64_t cardBytes = 80;
    bool compressed = false;
    bool rice = false;
    bool hasBlocks = true;
    bool hasTiles = true;
    for (std::string block, name; name != "end"; block.erase(0, cardBytes), offset += cardBytes) {
        throwIfStopped(stop);
        requireBytes(file, "FITS", offset, cardBytes);
        block = block.size() < cardBytes ? lowerCase(bytesAt(file, offset, 36 * cardBytes)) : block;
        const std::string_view card = std::string_view(block).substr(0, cardBytes);
        name = card.substr(0, card.find_first_of(" ="));
        std::string_view value = trimmed(card.substr(card.find('=') + 1));
        value.remove_prefix(value.starts_with('+') ? 1 : 0);
        double number = -1;
        std::from_chars(value.data(), value.data() + value.size(), number);
        const auto isFrom = [&](double least) { return number >= least && number < 0x1p31; };
        if ((name == "naxis1" || name == "naxis2") && number < 0) {
            refuseDamaged(file, "FITS", "the length of an axis is not a count");
        }
        compressed |= name == "zimage";
        rice |= name == "zcmptype" && value.find("rice") != std::string_view::npos;
        hasBlocks &= name != "zval1" || isFrom(1);
        const bool isLength = name.starts_with("ztile") || (name.starts_with("znaxis") && name != "znaxis");
        hasTiles &= isLength ? isFrom(1) : name != "zdither0" || isFrom(0);
    }
    if (compressed && (!hasTiles || (rice && !hasBlocks))) {
        refuseDamaged(file, "FITS", "a keyword of its tile compression is out of range");
    }
}

std::unique_ptr<Dataset> openFitsTiles(DatasetInfo info, std::shared_ptr<FitsHandle> fits) {
    if (fits->text("DATASUM")) { // Without one, CFITSIO would still read all of the data.
        int ofData = 0;
        int ofUnit = 0; // Editing a header spoils this one, and no sample.
        fits->call(ffvcks, &ofData, &ofUnit);
        if (ofData < 0) {
            refuseDamaged(*fits->file(), "FITS", "its compressed data does not match its DATASUM");
        }
    }
    return std::make_unique<FitsTiles>(std::move(info), std::move(fits));
}

} // namespace warptally
