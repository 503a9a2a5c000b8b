// FITS images through CFITSIO. Each image is an entry.
#include "engine/dataset/physical_values.h"
#include "engine/decoders/decoder.h"
#include "engine/decoders/fits/tiles.h"

#include <algorithm>
#include <array>
#include <set>

namespace warptally {
namespace {

struct FitsImage {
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

/// Moves to an HDU, numbered from 1, and describes it where it is an image with pixels. Any HDU that is cut short is
/// refused.
std::optional<FitsImage> fitsImageAt(FitsHandle& fits, int hdu) {
    int kind = 0;
    fits.call(ffmahd, hdu, &kind);
    const InputFile& file = *fits.file();
    FitsImage image;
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
std::string fitsImageName(FitsHandle& fits, int hdu, std::set<std::string>& taken) {
    const std::string number = std::to_string(hdu - 1);
    std::string name = fits.text("EXTNAME").value_or(hdu == 1 ? "PRIMARY" : number);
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

class FitsDecoder final : public Decoder {
public:
    explicit FitsDecoder(const InputFile& file) : m_fits(share(file)) {}

    DecoderListing list(const std::string& /*wanted*/) override {
        DecoderListing listing;
        std::set<std::string> names;
        for (int hdu = 1;; ++hdu) {
            if (std::optional<FitsImage> image = fitsImageAt(m_fits, hdu)) {
                image->entry.name = fitsImageName(m_fits, hdu, names);
                image->entry.type = nameOf(physicalType(image->type, declaredIn(m_fits, *image)));
                listing.entries.push_back(image->entry);
                listing.locators.push_back(std::to_string(hdu));
            }
            LONGLONG ignored = 0;
            LONGLONG end = 0;
            m_fits.call(ffghadll, &ignored, &ignored, &end);
            if (static_cast<std::uint64_t>(end) > m_fits.file()->size()) {
                listing.notices.emplace_back(
                    "This file ends inside the padding of a block, so it may have lost further images.");
            }
            if (bytesAt(*m_fits.file(), static_cast<std::uint64_t>(end), 8) != "XTENSION") {
                return listing;
            }
        }
    }

    Decoded open(const std::string& locator, std::uint64_t /*page*/, bool again) override {
        const FitsImage image = fitsImageAt(m_fits, std::stoi(locator)).value_or(FitsImage{});
        DatasetInfo info = arrayInfo(m_fits.file()->path(), "fits", image.type, image.entry);
        info.declared = declaredIn(m_fits, image);
        info.isCompressed = image.compressed;
        if (!image.compressed) {
            return {info, Storage{image.offset, true}};
        }
        if (!again && m_fits.text("DATASUM")) { // Without one, CFITSIO would still read all of the data.
            int ofData = 0;
            int ofHdu = 0; // Editing a header spoils this one, and no sample.
            m_fits.call(ffvcks, &ofData, &ofHdu);
            if (ofData < 0) {
                refuseDamaged(*m_fits.file(), "FITS", "its compressed data does not match its DATASUM");
            }
        }
        return {info, {}, openFitsTiles(m_fits, image.type)};
    }

private:
    FitsHandle m_fits;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<FitsDecoder>(file);
}

} // namespace warptally
