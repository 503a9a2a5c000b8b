#include "tests/engine/formats/specimens.h"

#include "tests/engine/formats/array_writers.h"
#include "tests/engine/formats/exr_writer.h"
#include "tests/engine/formats/tiff_writer.h"

#include <fitsio.h>
#include <gif_lib.h>
#include <sndfile.h>
#include <webp/encode.h>

namespace warptally::tests {
namespace {

using Specimens = std::map<std::string, std::string>;

// Large enough that no picture comes from the cache of small blocks, which the allocator does not poison.
constexpr int specimenWidth = 48;
constexpr int specimenHeight = 32;
constexpr int specimenPixels = specimenWidth * specimenHeight;

/// Short runs, which every codec can shrink.
template <class Sample = char>
std::vector<Sample> specimenSamples(int channels = 1) {
    std::vector<Sample> samples(static_cast<std::size_t>(specimenPixels) * channels);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = static_cast<Sample>(i / 7 % 4);
    }
    return samples;
}

std::string specimenText(int channels = 1) {
    const std::vector<char> samples = specimenSamples(channels);
    return {samples.begin(), samples.end()};
}

template <class Write>
std::string writtenBy(Write write) {
    const std::string path = fileWith("specimen", "").path;
    write(path);
    return textOf(path);
}

void addTiffSpecimens(Specimens& files) {
    for (const int codec : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS,
                            COMPRESSION_ZSTD, COMPRESSION_LZMA, COMPRESSION_LERC, COMPRESSION_WEBP, COMPRESSION_JPEG,
                            COMPRESSION_PIXARLOG, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4, COMPRESSION_JBIG}) {
        const bool bilevel =
            codec == COMPRESSION_CCITTFAX3 || codec == COMPRESSION_CCITTFAX4 || codec == COMPRESSION_JBIG;
        if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(codec)) == 0) {
            continue;
        }
        files["codec " + std::to_string(codec) + ".tif"] = writtenBy([&](const std::string& path) {
            TIFF* const out = TIFFOpen(path.c_str(), "w");
            TIFFSetField(out, TIFFTAG_IMAGEWIDTH, specimenWidth * (bilevel ? 8 : 1));
            TIFFSetField(out, TIFFTAG_IMAGELENGTH, specimenHeight);
            TIFFSetField(out, TIFFTAG_ROWSPERSTRIP, specimenHeight);
            TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, bilevel ? 1 : 8);
            TIFFSetField(out, TIFFTAG_SAMPLESPERPIXEL, bilevel ? 1 : 3);
            TIFFSetField(out, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
            TIFFSetField(out, TIFFTAG_PHOTOMETRIC, bilevel ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_RGB);
            TIFFSetField(out, TIFFTAG_COMPRESSION, codec);
            std::string strip = specimenText(bilevel ? 1 : 3);
            TIFFWriteEncodedStrip(out, 0, strip.data(), std::ssize(strip));
            TIFFClose(out);
        });
    }
    files["jpeg tiles.tif"] = tiffContent(
        {{40, 20, {jpegOf(32, 32), jpegOf(8, 20)}, jpegTags({{TIFFTAG_TILEWIDTH, 32}, {TIFFTAG_TILELENGTH, 32}})}});
    files["planar tiles.tif"] = writtenBy([](const std::string& path) {
        const TiffPicture page{20,   20,  SampleType::U64, 3, Bytes(9600, std::byte{3}), COMPRESSION_ADOBE_DEFLATE,
                               true, true};
        writeTiff(path, {page, page});
    });
}

void addPictureSpecimens(Specimens& files) {
    for (const bool twice : {false, true}) {
        const std::string name = twice ? "in passes" : "in rows";
        files[name + ".png"] = writtenBy([&](const std::string& path) {
            writePng(path, {specimenWidth, specimenHeight, 2, 0, specimenSamples<std::uint16_t>(), twice});
        });
        files[name + ".jpg"] = writtenBy([&](const std::string& path) {
            writeJpeg(path, specimenWidth, specimenHeight, bytesFrom(specimenSamples(3)), twice);
        });
        files[name + ".gif"] = writtenBy([&](const std::string& path) {
            std::array<GifColorType, 4> colors{};
            const ColorMapObject map{4, 2, false, colors.data()};
            GifFileType* const gif = EGifOpenFileName(path.c_str(), false, nullptr);
            EGifPutScreenDesc(gif, specimenWidth, specimenHeight, 2, 0, &map);
            EGifPutImageDesc(gif, 0, 0, specimenWidth, specimenHeight, twice, nullptr);
            EGifPutLine(gif, specimenSamples<GifPixelType>().data(), specimenPixels);
            EGifCloseFile(gif, nullptr);
        });
        const auto rgba = specimenSamples<std::uint8_t>(4);
        std::uint8_t* webp = nullptr;
        const std::size_t size =
            twice ? WebPEncodeRGBA(rgba.data(), specimenWidth, specimenHeight, 4 * specimenWidth, 80, &webp)
                  : WebPEncodeLosslessRGBA(rgba.data(), specimenWidth, specimenHeight, 4 * specimenWidth, &webp);
        files[twice ? "lossy.webp" : "lossless.webp"].assign(webp, webp + size);
        WebPFree(webp);
    }
    const auto bmp = [](int compression, const std::string& pixels) {
        return "BM" + packed({0, 0, 70, 40, specimenWidth, specimenHeight}, 4) + packed({1, 8}, 2) +
               packed({compression, 0, 0, 0, 4, 0, 1, 2, 3, 4}, 4) + pixels;
    };
    files["rows.bmp"] = bmp(0, specimenText());
    files["runs that jump.bmp"] = bmp(1, packed({9, 1, 0, 0, 0, 2, 5, 5, 3, 2, 0, 1}, 1));
    files["binary.pgm"] = "P5 48 32 255\n" + specimenText();
    files["bits.pbm"] = "P4 45 32\n" + specimenText().substr(0, 192);
    files["text.pbm"] = "P1 48 32\n" + std::string(specimenPixels, '1');
    for (int codec = Imf::NO_COMPRESSION; codec <= Imf::DWAB_COMPRESSION; ++codec) {
        files["codec " + std::to_string(codec) + ".exr"] = exrWith(codec, false, 160, 9);
    }
    files["tiles.exr"] = exrWith(Imf::ZIP_COMPRESSION, true, 60, 9);
}

void addFitsSpecimens(Specimens& files) {
    for (const auto& [codec, bits] : {std::pair{0, SHORT_IMG},
                                      {RICE_1, SHORT_IMG},
                                      {GZIP_1, SHORT_IMG},
                                      {GZIP_2, SHORT_IMG},
                                      {PLIO_1, SHORT_IMG},
                                      {HCOMPRESS_1, SHORT_IMG},
                                      {RICE_1, FLOAT_IMG}}) {
        files["codec " + std::to_string(codec) + " of " + std::to_string(bits) + ".fits"] =
            writtenBy([compression = codec, type = bits](const std::string& path) {
                std::array<long, 2> axes{specimenWidth, specimenHeight};
                int status = 0;
                fitsfile* fits = nullptr;
                fits_create_file(&fits, ("!" + path).c_str(), &status);
                fits_set_compression_type(fits, compression, &status);
                fits_set_tile_dim(fits, 2, axes.data(), &status);
                fits_set_dither_seed(fits, 1, &status);
                fits_create_img(fits, type, 2, axes.data(), &status);
                type == FLOAT_IMG
                    ? fits_write_img(fits, TFLOAT, 1, specimenPixels, specimenSamples<float>().data(), &status)
                    : fits_write_img(fits, TSHORT, 1, specimenPixels, specimenSamples<short>().data(), &status);
                fits_close_file(fits, &status);
            });
    }
}

void addSoundSpecimens(Specimens& files) {
    for (const auto& [name, format] : {std::pair{"24 bits.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24},
                                       {"ima.wav", SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM},
                                       {"microsoft.wav", SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM},
                                       {"a-law.w64", SF_FORMAT_W64 | SF_FORMAT_ALAW},
                                       {"16 bits.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16},
                                       {"16 bits.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16}}) {
        files[name] = writtenBy([kind = format](const std::string& path) {
            SF_INFO facts{0, 8000, 2, kind, 0, 0};
            SNDFILE* const file = sf_open(path.c_str(), SFM_WRITE, &facts);
            sf_write_short(file, specimenSamples<short>().data(), specimenPixels);
            sf_close(file);
        });
    }
}

void addArraySpecimens(Specimens& files) {
    files["rows.npy"] = npy(">u2", "32, 24", specimenText());
    files["columns.npy"] = npy("|u1", "32, 48", specimenText(), true);
    files["deflated.npz"] = zipped({{"a.npy", files["rows.npy"]}}, true);
    const std::string header = R"({"w":{"dtype":"BF16","shape":[32,24],"data_offsets":[0,1536]}})";
    files["a.safetensors"] = packed({std::ssize(header)}, 8) + header + specimenText();
    files["a.npy.gz"] = gzipped(files["rows.npy"]);
    files["view.pt"] = checkpoint(pickledTensor("Short", 1, {30, 20}, {1, 32}), specimenText());
    files["q8.gguf"] = ggufWith(8, {32, 45}, specimenText());
    files["a.nii"] = niftiWith(false, 4, {32, 8, 3}, specimenText());
    files["a.mrc"] = mrcWith(false, 1, {32, 8, 3}, specimenText());
    files["records.nc"] = netcdfWith(1, 128, specimenText());
    files["bytes.bin"] = specimenText();
    for (int row = 0; row < 200; ++row) {
        files["a.csv"] += row == 0 ? "x,y\n" : std::to_string(row) + ",1.5\n";
    }
}

} // namespace

std::map<std::string, std::string> specimenFiles() {
    Specimens files;
    for (const auto add :
         {addTiffSpecimens, addPictureSpecimens, addFitsSpecimens, addSoundSpecimens, addArraySpecimens}) {
        add(files);
    }
    return files;
}

} // namespace warptally::tests
