#include "tests/support/files.h"

#include <png.h>
#include <tiffio.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <random>

#include <jpeglib.h>

namespace warptally::tests {
namespace {

using CFile = std::unique_ptr<FILE, int (*)(FILE*)>;

void writeTiffPieces(TIFF* tiff, const TiffPicture& page, unsigned pieceWidth, unsigned pieceHeight) {
    const std::size_t sampleBytes = bytesOf(page.type);
    const unsigned planes = page.planar ? page.channels : 1;
    const std::size_t stored = sampleBytes * page.channels / planes;
    std::uint32_t index = 0;
    for (unsigned plane = 0; plane < planes; ++plane) {
        for (unsigned top = 0; top < page.height; top += pieceHeight) {
            for (unsigned left = 0; left < page.width; left += pieceWidth) {
                const unsigned rows = std::min(pieceHeight, page.height - top);
                Bytes piece(stored * pieceWidth * (page.tiled ? pieceHeight : rows), std::byte{0x77});
                for (std::size_t y = 0; y < rows; ++y) {
                    for (std::size_t x = 0; x < std::min(pieceWidth, page.width - left); ++x) {
                        const std::size_t source = ((top + y) * page.width + left + x) * page.channels + plane;
                        std::memcpy(&piece[(y * pieceWidth + x) * stored], &page.samples[source * sampleBytes], stored);
                    }
                }
                const auto write = page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
                write(tiff, index++, piece.data(), static_cast<tmsize_t>(piece.size()));
            }
        }
    }
}

} // namespace

Bytes randomBytes(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Bytes bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    return bytes;
}

Bytes readAll(Dataset& dataset) {
    Bytes bytes(dataset.info().bytes());
    dataset.read(0, dataset.info().pixels, bytes.data());
    return bytes;
}

bool readsInAnyOrder(const Source& source) {
    const Bytes whole = readAll(*openSource(source));
    const auto agrees = [&](std::uint64_t seed) {
        const std::shared_ptr<Dataset> dataset = openSource(source);
        const DatasetInfo& info = dataset->info();
        std::mt19937_64 random(seed);
        bool same = true;
        for (unsigned turn = 0; turn < 24 && same; ++turn) {
            const std::uint64_t first = turn == 1 ? info.pixels : random() % info.pixels;
            const std::uint64_t count = random() % (info.pixels - first + 1) >> random() % 3 * 3;
            Bytes part(count * info.pixelBytes());
            dataset->read(first, count, part.data());
            same = std::ranges::equal(part, std::span(whole).subspan(first * info.pixelBytes(), part.size()));
        }
        return same;
    };
    std::future<bool> other = std::async(std::launch::async, agrees, 1);
    return agrees(2) && other.get();
}

Bytes contentOf(const std::string& path) {
    Bytes bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

std::string Folder::write(const std::string& name, const Bytes& content) const {
    return writeText(name, {reinterpret_cast<const char*>(content.data()), content.size()});
}

std::string Folder::writeText(const std::string& name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
}

std::string Folder::writeSparse(const std::string& name, std::uint64_t size) const {
    std::filesystem::resize_file(write(name, {}), size);
    return path(name);
}

void writePng(const std::string& path, const PngPicture& picture) {
    const CFile file(std::fopen(path.c_str(), "wb"), std::fclose);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file.get());
    png_set_check_for_invalid_index(png, 0);
    png_set_IHDR(png, info, picture.width, picture.height, picture.depth, picture.colorType, picture.interlaced ? 1 : 0,
                 0, 0);
    png_set_gAMA(png, info, 0.25); // A reader must not apply it.
    if (const std::optional<std::uint16_t> key = picture.colorKey) {
        const png_color_16 color{0, *key, *key, *key, *key};
        png_set_tRNS(png, info, nullptr, 0, &color);
    }
    if (const std::uint8_t bits = picture.significantBits; bits != 0) {
        const png_color_8 each{bits, bits, bits, bits, bits};
        png_set_sBIT(png, info, &each);
    }
    if (!picture.palette.empty()) {
        png_set_PLTE(png, info, reinterpret_cast<png_const_colorp>(picture.palette.data()),
                     static_cast<int>(picture.palette.size()));
    }
    if (!picture.alphas.empty()) {
        png_set_tRNS(png, info, picture.alphas.data(), static_cast<int>(picture.alphas.size()), nullptr);
    }
    Bytes bytes = picture.depth == 16
                      ? bytesFrom(picture.samples)
                      : bytesFrom(std::vector<std::uint8_t>(picture.samples.begin(), picture.samples.end()));
    std::vector<png_bytep> rows;
    for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / picture.height) {
        rows.push_back(reinterpret_cast<png_bytep>(&bytes[at]));
    }
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_PACKING | PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    png_destroy_write_struct(&png, &info);
}

void writeJpeg(const std::string& path, unsigned width, unsigned height, const Bytes& rgb, bool progressive) {
    const CFile file(std::fopen(path.c_str(), "wb"), std::fclose);
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file.get());
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    Bytes copy = rgb;
    for (std::size_t y = 0; y < height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(&copy[y * width * 3]);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}

void writeTiff(const std::string& path, const std::vector<TiffPicture>& pages) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), pages.front().bigEndian ? "wb" : "wl"),
                                                      TIFFClose);
    TIFF* const tiff = file.get();
    for (const TiffPicture& page : pages) {
        const int integers = encodingOf(page.type).flip == 0 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.height);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.packedBits != 0 ? page.packedBits : 8 * bytesOf(page.type));
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, isFloat(page.type) ? SAMPLEFORMAT_IEEEFP : integers);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.channels);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISWHITE);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.compression);
        if (page.packedBits != 0) {
            Bytes rows = page.samples;
            TIFFWriteEncodedStrip(tiff, 0, rows.data(), std::ssize(rows));
        } else if (page.tiled) {
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16U);
            TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16U);
            writeTiffPieces(tiff, page, 16, 16);
        } else {
            TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 5U);
            writeTiffPieces(tiff, page, page.width, 5);
        }
        TIFFWriteDirectory(tiff);
    }
}

} // namespace warptally::tests
