// FITS images through CFITSIO. Each image is an entry.
#include "engine/dataset/physical_values.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/fits/handle.h"
#include "engine/formats/fits/tiles.h"
#include "engine/formats/format.h"
#include "engine/io/gzip.h"

#include <algorithm>
#include <array>
#include <set>

namespace warptally {
namespace {

constexpr std::string_view fitsSignature = "SIMPLE  =";

struct FitsImage {
    int unit = 0; ///< Its place in the file, from 1.
    SampleType type = SampleType::U8;
    Entry entry = {.layout = Layout::RowMajor};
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
    FitsImage image{unit};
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
    image.type = fitsType(file, bitsPerPixel);
    for (int axis = axes; axis-- != 0;) {
        image.entry.axes.push_back({static_cast<std::uint64_t>(lengths.at(axis))});
    }
    const std::uint64_t bytes = cappedProduct(elementsOf(image.entry.axes), bytesOf(image.type));
    if (axes == 0 || bytes == 0 || fits.text("GROUPS") == "T") {
        return std::nullopt;
    }
    constexpr std::uint64_t bestRatio = 1 << 20; // A tile of one value takes a few bytes.
    requireBytes(file, "FITS", image.offset, bytes / (image.compressed ? bestRatio : 1));
    return image;
}

/// One that no earlier image has, so that each can be chosen.
std::string fitsImageName(FitsHandle& fits, int unit, std::set<std::string>& taken) {
    const std::string number = std::to_string(unit - 1);
    std::string name = fits.text("EXTNAME").value_or(unit == 1 ? "PRIMARY" : number);
    for (bool first = true; !taken.insert(name).second; first = false) {
        name += "," + (first ? fits.text("EXTVER").value_or(number) : number);
    }
    return name;
}

Declared declaredIn(FitsHandle& fits, const FitsImage& image) {
    const Polynomial scale{static_cast<double>(fits.number("BZERO").value_or(0)),
                           static_cast<double>(fits.number("BSCALE").value_or(1))};
    Declared declared{.scaledByDefault = true, .unit = fits.text("BUNIT").value_or("")};
    declared.scales.assign(scale == Polynomial{0, 1} ? 0 : 1, scale);
    if (!isFloat(image.type)) {
        declared.blank = image.compressed && fits.text("ZBLANK") ? fits.number("ZBLANK") : fits.number("BLANK");
    }
    return declared;
}

/// Lists each image in `container` too.
std::vector<FitsImage> fitsImages(FitsHandle& fits, Container& container, const std::stop_token& stop) {
    std::vector<FitsImage> images;
    std::set<std::string> names;
    for (int unit = 1;; ++unit) {
        throwIfStopped(stop);
        int kind = 0;
        fits.call(ffmahd, unit, &kind);
        if (std::optional<FitsImage> image = fitsImageAt(fits, unit, kind)) {
            image->entry.name = fitsImageName(fits, unit, names);
            image->entry.type = nameOf(physicalType(image->type, declaredIn(fits, *image)));
            container.entries.push_back(image->entry);
            images.push_back(*image);
        }
        LONGLONG ignored = 0;
        LONGLONG end = 0;
        fits.call(ffghadll, &ignored, &ignored, &end);
        if (static_cast<std::uint64_t>(end) > fits.file()->size()) {
            container.notices.emplace_back(
                "This file ends inside the padding of a block, so it may have lost further images.");
        }
        if (bytesAt(*fits.file(), static_cast<std::uint64_t>(end), 8) != "XTENSION") {
            return images;
        }
        requireSoundTileKeywords(*fits.file(), static_cast<std::uint64_t>(end), stop);
    }
}

std::unique_ptr<Dataset> openFitsImage(const std::shared_ptr<FitsHandle>& fits, const FitsImage& image) {
    fits->call(ffmahd, image.unit, nullptr);
    DatasetInfo info = arrayInfo(fits->file()->path(), "fits", image.type, image.entry);
    info.declared = declaredIn(*fits, image);
    return image.compressed ? openFitsTiles(std::move(info), fits)
                            : openStored(std::move(info), fits->file(), {image.offset, true});
}

bool isGzippedFits(std::string_view head, std::string_view /*extension*/) {
    return gunzippedStart(head, fitsSignature.size()) == fitsSignature;
}

Container openFits(const InputFile& input, const FileSource& /*source*/, const std::stop_token& stop) {
    const bool isPacked = bytesAt(input, 0, fitsSignature.size()) != fitsSignature;
    const auto fits = std::make_shared<FitsHandle>(isPacked ? gunzipped(input, maxDecodedBytes, stop) : share(input));
    Container container;
    container.open = [fits, images = fitsImages(*fits, container, stop)](std::size_t index, std::uint64_t) {
        return openFitsImage(fits, images[index]);
    };
    return container;
}

} // namespace

Format fitsFormat() {
    return {.name = "FITS",
            .content = Content::Picture,
            .open = openFits,
            .suffixes = {".fits", ".fit", ".fts"},
            .mimeTypes = {"image/fits", "application/fits"},
            .signatures = {fitsSignature},
            .claims = isGzippedFits,
            .sharedSuffixes = {".fz", ".fits.gz"}};
}

} // namespace warptally
