#include "tests/support/opening.h"

#include <fitsio.h>
#include <zlib.h>

#include <numeric>

namespace warptally::tests {

/// FITS images with tile compression.
class TilesTest : public QObject {
    Q_OBJECT

    struct Image {
        int codec;
        int bitsPerPixel = SHORT_IMG;
        std::vector<long> axes = {23, 13};
        std::vector<long> tile = {16, 9};
        float quantizing = 4;

        /// Flat stretches between noise, so that each codec uses all its kinds of code.
        Numbers values() const {
            const long count = std::accumulate(axes.begin(), axes.end(), 1L, std::multiplies());
            Numbers numbers;
            for (const std::byte noise : randomBytes(static_cast<std::size_t>(count))) {
                numbers.push_back(numbers.size() / 40 % 3 == 0 ? 7 : 40 * std::to_integer<int>(noise));
            }
            return numbers;
        }
    };

    static std::string fitsWith(std::vector<Image> images) {
        const std::string path = fileWith("made", "").path;
        int status = 0;
        fitsfile* fits = nullptr;
        fits_create_file(&fits, ("!" + path).c_str(), &status);
        for (Image& image : images) {
            const Numbers values = image.values();
            std::vector<float> floats(values.begin(), values.end());
            std::vector<int> integers(values.begin(), values.end());
            fits_set_compression_type(fits, image.codec, &status);
            fits_set_tile_dim(fits, static_cast<int>(image.tile.size()), image.tile.data(), &status);
            if (image.bitsPerPixel < 0) {
                fits_set_quantize_level(fits, image.quantizing, &status);
            }
            fits_create_img(fits, image.bitsPerPixel, static_cast<int>(image.axes.size()), image.axes.data(), &status);
            std::vector<long> low(image.axes.size(), 1);
            std::vector<short> shorts(values.begin(), values.end());
            const auto write = [&](int type, void* samples) {
                fits_write_subset(fits, type, low.data(), image.axes.data(), samples, &status);
            };
            image.bitsPerPixel < 0           ? write(TFLOAT, floats.data())
            : image.bitsPerPixel == LONG_IMG ? write(TINT, integers.data())
                                             : write(TSHORT, shorts.data());
        }
        fits_close_file(fits, &status);
        return status == 0 ? textOf(path) : "";
    }

    /// With its tiles in UNCOMPRESSED_DATA, as `fpack -d` writes it.
    static std::string storedApart(int bitsPerPixel) {
        const std::string path = fileWith("apart", "").path;
        int status = 0;
        fitsfile* in = nullptr;
        fitsfile* out = nullptr;
        fits_open_file(&in, fileWith("a", fitsWith({{0, bitsPerPixel}})).path.c_str(), READONLY, &status);
        fits_create_file(&out, ("!" + path).c_str(), &status);
        fits_set_compression_type(out, NOCOMPRESS, &status);
        fits_img_compress(in, out, &status);
        fits_close_file(in, &status);
        fits_close_file(out, &status);
        return textOf(path);
    }

    /// An image of GZIP_1 tiles with each tile unpacked in its place, which is how Astropy writes NOCOMPRESS.
    static FileSource unpacked(const std::string& content) {
        FileSource file = fileWith("plain", content, {.path = {}, .selection = {.allPages = true}});
        int status = 0;
        fitsfile* fits = nullptr;
        long tiles = 0;
        fits_open_file(&fits, (file.path + "[1]").c_str(), READWRITE, &status);
        fits_get_num_rows(fits, &tiles, &status);
        for (long tile = 1; tile <= tiles; ++tile) {
            long length = 0;
            fits_read_descript(fits, 1, tile, &length, nullptr, &status);
            std::string bytes(static_cast<std::size_t>(length), '\0');
            fits_read_col(fits, TBYTE, 1, tile, 1, length, nullptr, bytes.data(), nullptr, &status);
            gzFile in = gzopen(fileWith("tile", bytes).path.c_str(), "rb");
            bytes.resize(1 << 16);
            length = gzread(in, bytes.data(), 1 << 16);
            gzclose(in);
            fits_write_col(fits, TBYTE, 1, tile, 1, length, bytes.data(), &status);
        }
        fits_update_key_str(fits, "ZCMPTYPE", "NOCOMPRESS", "", &status);
        fits_close_file(fits, &status);
        return file;
    }

    static constexpr std::array codecs{RICE_1, HCOMPRESS_1, PLIO_1, GZIP_1, GZIP_2};
    static constexpr std::size_t blockBytes = 2880;

private slots:
    void everyCodecGivesTheValuesInAnyOrder() {
        for (const int codec : codecs) {
            for (const Image& image : {Image{codec}, Image{codec, LONG_IMG, {23, 13, 2, 3}}}) {
                const FileSource file = fileWith("a", fitsWith({image}), {.path = {}, .selection = {.allPages = true}});
                QCOMPARE(numbersOf(file), image.values());
                QVERIFY(readsInAnyOrder(file));
            }
        }
    }

    void tilesNeedNotBeCompressed() {
        QCOMPARE(numbersOf(fileWith("a", storedApart(SHORT_IMG))), Image{NOCOMPRESS}.values());
        for (const Image& image :
             {Image{GZIP_1}, Image{GZIP_1, LONG_IMG, {23, 13, 3}, {16, 9, 2}}, Image{GZIP_1, FLOAT_IMG},
              Image{.codec = GZIP_1, .bitsPerPixel = FLOAT_IMG, .quantizing = 0},
              Image{GZIP_1, FLOAT_IMG, {130, 110}, {120, 100}}}) {
            const std::string content = fitsWith({image});
            const FileSource file = unpacked(content);
            QCOMPARE(numbersOf(file), numbersOf(fileWith("a", content, file)));
            QVERIFY(readsInAnyOrder(file));
        }
        std::string content = textOf(unpacked(fitsWith({{GZIP_1}})).path);
        VERIFY_CONTAINS(refusalOf(fileWith("a", content.replace(content.find("ZBITPIX =") + 28, 2, "32"))),
                        "wrong number");
    }

    void aTileThatIsNotQuantizedKeepsItsInfinities() {
        std::string content = storedApart(FLOAT_IMG);
        const std::string seven = packed({0x40e00000}, 4, true);
        content.replace(content.find(seven), 4, packed({0x7f800000}, 4, true));
        QVERIFY(std::isinf(numbersOf(fileWith("a", content)).at(0)));
    }

    void anImageOwesNothingToTheOneBefore() {
        const Image lossless{.codec = GZIP_2, .bitsPerPixel = FLOAT_IMG, .quantizing = 0};
        const std::string first = fitsWith({lossless});
        QCOMPARE(numbersOf(fileWith("a", first)), lossless.values());
        const std::string quantized = fitsWith({{RICE_1, FLOAT_IMG}});
        FileSource file = fileWith("b", first + quantized.substr(blockBytes));
        file.selection.entry = openSource(file)->info().entries.at(1).name;
        QCOMPARE(numbersOf(file), numbersOf(fileWith("a", quantized)));
    }

    /// With no checksum, a change that leaves the codes sound gives other values.
    void changedBytesNeverCrash() {
        for (const int codec : codecs) {
            const std::string whole = fitsWith({{codec}});
            const std::size_t data = (whole.rfind("END     ") / blockBytes + 1) * blockBytes;
            unsigned refused = 0;
            for (std::size_t at = data; at <= whole.find_last_not_of('\0'); at += 5) {
                std::string content = whole;
                content[at] = static_cast<char>(content[at] ^ (at % 3 == 0 ? 0xff : 0x41));
                refused += refusalOf(fileWith("a", content)).isEmpty() ? 0 : 1;
            }
            QVERIFY(refused > 5);
        }
    }

    void aTileOfAnotherSizeIsRefused() {
        std::string content = fitsWith({{HCOMPRESS_1}});
        content.at(content.find("\xdd\x99") + 4) = 1;
        VERIFY_CONTAINS(refusalOf(fileWith("a", content)), "wrong number of pixels");
    }

    /// CFITSIO divides by some of them, which ends its process.
    void keywordsOutOfRangeAreRefused() {
        for (const char* keyword : {"ZTILE1  =", "ZTILE2  =", "ZVAL1   ="}) {
            std::string content = fitsWith({{RICE_1}});
            content.replace(content.find(keyword) + 28, 2, " 0");
            VERIFY_CONTAINS(refusalOf(fileWith("a", content)), "damaged");
        }
        std::string content = fitsWith({{RICE_1}});
        content.replace(content.find("NAXIS2  =") + 28, 2, "-1");
        VERIFY_CONTAINS(refusalOf(fileWith("a", content)), "FITS file is");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tiles, TilesTest)
#include "tiles_test.moc"
