// FITS images through CFITSIO. The planes of a cube are pages, and further images are chosen as tensors are.
#include "engine/data/fits_handle.h"
#include "engine/data/fits_tiles.h"
#include "engine/data/fits_values.h"
#include "engine/data/pages.h"
#include "engine/data/readers.h"
#include "engine/data/stored_samples.h"
#include "engine/data/tensor.h"

#include <cmath>

namespace warptally {
namespace {

struct FitsImage {
    int unit = 0;        ///< Its place in the file, from 1.
    TensorLayout layout; ///< The slowest axis first, as in NumPy.
    bool compressed = false;
    std::uint64_t offset = 0;
};

SampleType fitsType(const InputFile& file, int bitsPerPixel) {
    for (const SampleType type :
         {SampleType::U8, SampleType::I16, SampleType::I32, SampleType::I64, SampleType::F32, SampleType::F64}) {
        if (bitsPerPixel == static_cast<int>(bytesOf(type)) * (isFloat(type) ? -8 : 8)) {
            return type;
        }
    }
    refuseDamaged(file, "FITS", "its BITPIX is none of the standard's");
}

/// Of the current unit, where that is an image with pixels. Any unit that is cut short is refused.
std::optional<FitsImage> fitsImageAt(FitsHandle& fits, int unit, int kind) {
    const InputFile& file = *fits.file();
    FitsImage image{unit, {}};
    LONGLONG headerStart = 0;
    LONGLONG dataStart = 0;
    LONGLONG dataEnd = 0;
    fits.call(ffghadll, &headerStart, &dataStart, &dataEnd);
    image.offset = static_cast<std::uint64_t>(dataStart);
    image.compressed = kind == IMAGE_HDU && fits.text("ZIMAGE") == "T" && fits.text("XTENSION") == "BINTABLE";
    if (kind != IMAGE_HDU || image.compressed) {
        const long double bytes =
            fits.number("NAXIS1").value_or(0) * fits.number("NAXIS2").value_or(0) + fits.number("PCOUNT").value_or(0);
        requireBytes(file, "FITS", image.offset, static_cast<std::uint64_t>(std::clamp(bytes, 0.0L, 0x1p63L)));
    }
    if (kind != IMAGE_HDU) {
        return std::nullopt;
    }
    int bitsPerPixel = 0;
    int axes = 0;
    std::array<LONGLONG, 999> lengths{};
    fits.call(ffgiprll, static_cast<int>(lengths.size()), &bitsPerPixel, &axes, lengths.data());
    image.layout = {fitsType(file, bitsPerPixel), {lengths.rend() - axes, lengths.rend()}};
    if (axes == 0 || image.layout.bytes() == 0 || fits.text("GROUPS") == "T") {
        return std::nullopt;
    }
    constexpr std::uint64_t bestRatio = 1 << 20; // A tile of one value takes a few bytes.
    requireBytes(file, "FITS", image.offset, image.layout.bytes() / (image.compressed ? bestRatio : 1));
    return image;
}

/// Lists each image in `info` too.
std::vector<FitsImage> fitsImages(FitsHandle& fits, DatasetInfo& info, const std::stop_token& stop) {
    std::vector<FitsImage> images;
    for (int unit = 1;; ++unit) {
        throwIfStopped(stop);
        int kind = 0;
        fits.call(ffmahd, unit, &kind);
        if (const std::optional<FitsImage> image = fitsImageAt(fits, unit, kind)) {
            std::string name = fits.text("EXTNAME").value_or(unit == 1 ? "PRIMARY" : std::to_string(unit - 1));
            if (std::ranges::find(info.tensors, name, &TensorInfo::name) != info.tensors.end()) {
                name += "," + fits.text("EXTVER").value_or(std::to_string(unit - 1));
            }
            info.tensors.push_back({name, std::string(nameOf(image->layout.type)), image->layout.shape});
            images.push_back(*image);
        }
        LONGLONG ignored = 0;
        LONGLONG end = 0;
        fits.call(ffghadll, &ignored, &ignored, &end);
        if (static_cast<std::uint64_t>(end) > fits.file()->size()) {
            info.notices.emplace_back(
                "This file ends inside the padding of a block, so it may have lost further images.");
        }
        if (bytesAt(*fits.file(), static_cast<std::uint64_t>(end), 8) != "XTENSION") {
            return images;
        }
    }
}

/// The stored numbers of an image with tile compression.
class CompressedFits final : public Dataset {
public:
    CompressedFits(DatasetInfo description, std::unique_ptr<FitsHandle> fits, std::uint64_t firstPixel)
        : Dataset(std::move(description)), m_fits(std::move(fits)), m_firstPixel(firstPixel) {
        std::string scaleColumn = "ZSCALE";
        int column = 0;
        m_quantized = m_fits->text("ZSCALE") || m_fits->attempt(ffgcno, CASEINSEN, scaleColumn.data(), &column) == 0;
        Value tilePixels = m_fits->number("ZTILE1").value_or(m_fits->number("ZNAXIS1").value_or(1));
        for (int axis = 2; axis <= MAX_COMPRESS_DIM; ++axis) {
            tilePixels *= m_fits->number(("ZTILE" + std::to_string(axis)).c_str()).value_or(1);
        }
        requireDecodable(info().path, static_cast<std::uint64_t>(std::clamp(tilePixels, 1.0L, 0x1p63L)), 8);
        const Value tileRows = std::clamp(m_fits->number("ZTILE2").value_or(1), 1.0L, 0x1p31L);
        m_granule =
            std::clamp<std::uint64_t>(cappedProduct(static_cast<std::uint64_t>(tileRows), info().width), 1, 1 << 24);
        m_fits->call(ffpscl, 1.0, 0.0);
    }

    std::uint64_t granule() const override { return m_granule; }

    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        // Asked for blanks in floats that are not quantized, CFITSIO would make NaN of infinities too.
        float nan32 = std::nanf("");
        double nan64 = std::nan("");
        void* blank = nullptr;
        int type = TBYTE;
        switch (info().type) {
        case SampleType::I16:
            type = TSHORT;
            break;
        case SampleType::I32:
            type = TINT;
            break;
        case SampleType::I64:
            type = TLONGLONG;
            break;
        case SampleType::F32:
            type = TFLOAT;
            blank = &nan32;
            break;
        case SampleType::F64:
            type = TDOUBLE;
            blank = &nan64;
            break;
        default:
            break;
        }
        int anyBlank = 0;
        m_fits->call(ffgpv, type, static_cast<LONGLONG>(m_firstPixel + first) + 1, static_cast<LONGLONG>(count),
                     m_quantized ? blank : nullptr, target, &anyBlank);
    }

private:
    std::unique_ptr<FitsHandle> m_fits;
    std::uint64_t m_firstPixel;
    std::uint64_t m_granule = 1;
    bool m_quantized = false;
};

FitsScaling fitsScaling(FitsHandle& fits, const FitsImage& image) {
    FitsScaling scaling{static_cast<double>(fits.number("BSCALE").value_or(1)),
                        static_cast<double>(fits.number("BZERO").value_or(0)),
                        {}};
    if (!isFloat(image.layout.type)) {
        scaling.blank = image.compressed && fits.text("ZBLANK") ? fits.number("ZBLANK") : fits.number("BLANK");
    }
    return scaling;
}

std::unique_ptr<Dataset> openFits(InputFile input, const FileSource& source, const std::stop_token& stop) {
    const SharedFile file = share(std::move(input));
    auto fits = std::make_unique<FitsHandle>(file);
    DatasetInfo info{file->path(), "fits", SampleType::U8, {"value"}};
    const std::vector<FitsImage> images = fitsImages(*fits, info, stop);
    const FitsImage& image = images[chooseTensor(info, source, "image")];
    fits->call(ffmahd, image.unit, nullptr);
    const FitsScaling scaling = fitsScaling(*fits, image);

    const std::vector<std::uint64_t>& shape = image.layout.shape;
    const std::uint64_t allPixels = image.layout.bytes() / bytesOf(image.layout.type);
    if (shape.size() > 1) {
        info.width = shape.back();
        info.height = shape[shape.size() - 2];
    }
    const std::uint64_t pagePixels = shape.size() > 1 ? info.width * info.height : allPixels;
    requirePage(source, allPixels / pagePixels);
    const std::uint64_t first = source.allPages ? 0 : source.page * pagePixels;
    info.type = image.layout.type;
    info.pixels = source.allPages ? allPixels : pagePixels;
    std::unique_ptr<Dataset> dataset;
    if (image.compressed) {
        requireSoundTiles(*fits, stop);
        dataset = std::make_unique<CompressedFits>(std::move(info), std::move(fits), first);
    } else {
        dataset = openStored(std::move(info), file, {image.offset + first * bytesOf(image.layout.type), true});
    }
    notePages(*dataset, source, allPixels / pagePixels);
    return withPhysicalValues(std::move(dataset), scaling);
}

} // namespace

Reader fitsReader() {
    return {"FITS", {"SIMPLE  ="}, {".fits", ".fts"}, openFits};
}

} // namespace warptally
