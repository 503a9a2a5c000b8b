#include "engine/formats/tiff/layout.h"

#include "engine/formats/tiff/chain.h"
#include "engine/formats/tiff/codec_headers.h"
#include "engine/formats/tiff/sparse.h"
#include "engine/io/file_bytes.h"

#include <fmt/format.h>

namespace warptally {
namespace {

SampleType typeOf(const TiffHandle& tiff, const InputFile& file, unsigned bits) {
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool floats = format == SAMPLEFORMAT_IEEEFP;
    for (const SampleType type : allSampleTypes) {
        const bool fits =
            floats ? isFloat(type) && 8 * bytesOf(type) == bits
                   : !isFloat(type) && 8 * bytesOf(type) >= bits && isSigned(type) == (format == SAMPLEFORMAT_INT);
        if (fits && bits != 0 && format <= SAMPLEFORMAT_VOID) {
            return type;
        }
    }
    refuseFeature(file, "TIFF",
                  format > SAMPLEFORMAT_VOID ? "complex samples"
                                             : fmt::format("{}-bit {}", bits, floats ? "floats" : "samples"));
}

Channels colorNames(const TiffHandle& tiff, const InputFile& file) {
    switch (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE:
        return {ChannelRole::Gray};
    case PHOTOMETRIC_PALETTE:
        return {ChannelRole::Index};
    case PHOTOMETRIC_RGB:
        return colorChannels(3);
    case PHOTOMETRIC_SEPARATED:
        return cmykChannels();
    case PHOTOMETRIC_YCBCR: {
        const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        if (compression == COMPRESSION_JPEG &&
            tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_CONTIG) {
            return colorChannels(3);
        }
        if (compression == COMPRESSION_OJPEG) {
            refuseFeature(file, "TIFF", "old-style JPEG data");
        }
        return {Channel("Y"), Channel("Cb"), Channel("Cr")};
    }
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
        refuseFeature(file, "TIFF", "LogLuv colour");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return {Channel("L"), Channel("a"), Channel("b")};
    default:
        return {};
    }
}

Channels channelNames(const TiffHandle& tiff, const InputFile& file) {
    const auto channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    requireChannels(file, "TIFF", channels);
    std::uint16_t extras = 0;
    const std::uint16_t* meanings = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    Channels names = colorNames(tiff, file);
    names.erase(names.begin() + std::min<int>(std::ssize(names), channels - std::min(extras, channels)), names.end());
    while (names.size() < channels) {
        const bool firstExtra = names.size() + extras == channels;
        const bool alpha = firstExtra && meanings[0] != EXTRASAMPLE_UNSPECIFIED;
        names.push_back(alpha ? ChannelRole::Alpha : numberedChannel(names.size()));
    }
    return names;
}

void readSubsampling(const TiffHandle& tiff, const InputFile& file, TiffLayout& layout) {
    if (layout.info.channels[0].name != "Y") {
        return;
    }
    std::uint16_t across = 1;
    std::uint16_t down = 1;
    TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    layout.chromaAcross = across;
    layout.chromaDown = down;
    if (!layout.subsampled()) {
        return;
    }
    const auto isValid = [](unsigned factor) { return factor == 1 || factor == 2 || factor == 4; };
    if (!isValid(across) || !isValid(down) || layout.planar || layout.bits != 8 || layout.info.channelCount() != 3) {
        refuseFeature(file, "TIFF", "subsampled YCbCr colour other than three interleaved bytes");
    }
    layout.info.notices.emplace_back(
        "Cb and Cr are subsampled. Each of their values is counted for every pixel that it covers.");
}

/// libtiff would give the first slice of a volume, and differences in place of samples, without a word.
void requireNothingIgnored(const TiffHandle& tiff, const InputFile& file) {
    if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1 || tiff.field<std::uint32_t>(TIFFTAG_TILEDEPTH, 1) > 1) {
        refuseFeature(file, "TIFF", "a volume of several slices in one page");
    }
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if ((compression == COMPRESSION_PACKBITS || compression == COMPRESSION_LERC || compression == COMPRESSION_WEBP) &&
        TiffTags(file, tiff.directory()).value(TIFFTAG_PREDICTOR) > PREDICTOR_NONE) {
        refuseFeature(file, "TIFF", "a predictor with a codec that takes none");
    }
}

/// Each must lie in the file, or be marked as absent.
void findPieces(const TiffHandle& tiff, const InputFile& file, const std::optional<std::string>& noData,
                TiffLayout& layout) {
    const std::uint32_t pieces = layout.tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
    if (pieces != layout.piecesAcross() * layout.piecesDown() * layout.planes()) {
        refuseDamaged(file, "TIFF", "it has a wrong number of strips or tiles");
    }
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    layout.info.isCompressed = compression != COMPRESSION_NONE;
    // A list of them takes two bytes or more for each.
    requireBytes(file, "TIFF", 0, pieces);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), piece);
        const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), piece);
        if ((offset == 0) != (bytes == 0)) {
            refuseFeature(file, "TIFF", "strips or tiles with no data");
        }
        requireBytes(file, "TIFF", offset, bytes);
        if (bytes == 0) {
            layout.absent.resize(pieces);
            layout.absent[piece] = true;
        } else if (compression == COMPRESSION_JBIG) {
            requireJbigFits(tiff, file, layout, piece);
        }
    }
    const unsigned fullChannels = layout.subsampled() ? 1 : layout.info.channelCount();
    if (layout.isSparse()) {
        fillAbsentPieces(tiff, file, noData, layout);
    } else if (compression == COMPRESSION_NONE && layout.info.pixels / 8 > file.size() / layout.bits / fullChannels) {
        refuseCutShort(file, "TIFF");
    }
}

void noteSubpictures(const TiffHandle& tiff, const InputFile& file, DatasetInfo& info) {
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets) == 1 && !areAllDerived(file, {offsets, count})) {
        info.notices.emplace_back(
            "This TIFF has further pictures in SubIFDs, not marked as reduced copies. They are not counted.");
    }
}

} // namespace

TiffLayout tiffLayoutOf(const TiffHandle& tiff, const InputFile& file, const std::optional<std::string>& noData) {
    requireNothingIgnored(tiff, file);
    TiffLayout layout;
    layout.bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    layout.info = pictureInfo(file.path(), "tiff", typeOf(tiff, file, layout.bits), channelNames(tiff, file),
                              tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                              tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0));
    DatasetInfo& info = layout.info;
    info.storedBits = layout.bits == 8 * bytesOf(info.type) ? 0 : layout.bits;
    layout.planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    layout.tiled = TIFFIsTiled(tiff.get()) != 0;
    layout.palette = info.channels == Channels{ChannelRole::Index};
    layout.signedChroma = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CIELAB &&
                          info.channelCount() >= 3 && info.channels[2].name == "b" && !isFloat(info.type) &&
                          !isSigned(info.type);
    if (layout.signedChroma && layout.bits != 8 && layout.bits != 16) {
        refuseFeature(file, "TIFF", "CIELAB colour of other than 8 or 16 bits");
    }
    layout.pieceWidth = layout.tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : info.width;
    layout.pieceHeight =
        layout.tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                     : std::min<std::uint64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, ~0U), info.height);
    if (info.pixels == 0 || layout.pieceWidth == 0 || layout.pieceHeight == 0) {
        refuseFeature(file, "TIFF", "a width or height of zero");
    }
    readSubsampling(tiff, file, layout);
    if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0) {
        info.notices.emplace_back("This page is marked as a thumbnail, or a reduced copy of another picture.");
    }
    requireDecodable(file.path(), info.width, info.pixelBytes());
    if (!layout.readByRows()) {
        requireDecodable(file.path(), layout.pieceWidth * layout.pieceHeight, info.pixelBytes());
    }
    findPieces(tiff, file, noData, layout);
    noteSubpictures(tiff, file, info);
    return layout;
}

} // namespace warptally
