// Strips and tiles of a TIFF that decode to another size than they should have.
#include "tests/engine/formats/tiff_writer.h"

#include <webp/encode.h>

namespace warptally::tests {

class PiecesTest : public QObject {
    Q_OBJECT

    static std::string webpOf(int width, int height) {
        const std::vector<std::uint8_t> pixels(std::size_t{3} * width * height, 0xa5);
        std::uint8_t* encoded = nullptr;
        const std::size_t size = WebPEncodeLosslessRGB(pixels.data(), width, height, 3 * width, &encoded);
        std::string content(encoded, encoded + size);
        WebPFree(encoded);
        return content;
    }

    /// The one strip that libtiff makes of these rows of 16 bytes.
    static std::string stripOf(int codec, std::string rows, int bits = 8, int predictor = PREDICTOR_NONE) {
        const std::string path = fileWith("made.tif", "").path;
        TIFF* const out = TIFFOpen(path.c_str(), "wl");
        TIFFSetField(out, TIFFTAG_IMAGEWIDTH, 128 / bits);
        TIFFSetField(out, TIFFTAG_IMAGELENGTH, static_cast<int>(rows.size() / 16));
        TIFFSetField(out, TIFFTAG_ROWSPERSTRIP, static_cast<int>(rows.size() / 16));
        TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, bits);
        TIFFSetField(out, TIFFTAG_SAMPLEFORMAT, bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
        TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(out, TIFFTAG_COMPRESSION, codec);
        if (predictor != PREDICTOR_NONE) {
            TIFFSetField(out, TIFFTAG_PREDICTOR, predictor);
        }
        TIFFWriteEncodedStrip(out, 0, rows.data(), std::ssize(rows));
        const std::uint64_t offset = TIFFGetStrileOffset(out, 0);
        const std::uint64_t bytes = TIFFGetStrileByteCount(out, 0);
        TIFFClose(out);
        return textOf(path).substr(offset, bytes);
    }

private slots:
    void aJpegThatIsSmallerThanItsStripIsRefused() {
        QCOMPARE(refusalOf(tiffWith({{32, 32, {jpegOf(32, 32)}, jpegTags()}})), "");
        for (const std::string& strip : {jpegOf(32, 31), jpegOf(31, 32)}) {
            VERIFY_CONTAINS(refusalOf(tiffWith({{32, 32, {strip}, jpegTags()}})), "damaged");
        }
        VERIFY_CONTAINS(refusalOf(tiffWith({{2400, 2400, {jpegOf(16, 2400)}, jpegTags()}})),
                        "damaged"); // Read by rows.
    }

    void anEdgeTileMayBeCroppedToWhatIsVisible() {
        const auto tiles = [](unsigned width, unsigned height) {
            return tiffWith({{20,
                              10,
                              {jpegOf(16, 16), jpegOf(width, height)},
                              jpegTags({{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}})}});
        };
        const Numbers corner = numbersOf(fileWith("a.jpg", jpegOf(4, 10)));
        FileSource file = tiles(4, 10);
        file.subset.roi = PixelRegion{16, 0, 4, 10};
        QCOMPARE(numbersOf(file), corner);
        VERIFY_CONTAINS(refusalOf(tiles(3, 10)), "smaller");
        VERIFY_CONTAINS(refusalOf(tiles(4, 9)), "smaller");
    }

    void aWebpThatIsNarrowerThanItsStripIsRefused() {
        if (TIFFIsCODECConfigured(COMPRESSION_WEBP) == 0) {
            QSKIP("This libtiff has no WebP.");
        }
        const Tags tags{{TIFFTAG_COMPRESSION, COMPRESSION_WEBP},
                        {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                        {TIFFTAG_SAMPLESPERPIXEL, 3}};
        QCOMPARE(numbersOf(tiffWith({{8, 8, {webpOf(8, 8)}, tags}})), Numbers(192, 0xa5));
        for (const int side : {8, 2400}) {
            VERIFY_CONTAINS(refusalOf(tiffWith({{side, side, {webpOf(7, side)}, tags}})), "damaged");
        }
    }

    void aStripWithTooFewRowsIsRefused_data() {
        QTest::addColumn<int>("codec");
        QTest::addColumn<int>("bits");
        for (const int codec : {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS, COMPRESSION_ZSTD,
                                COMPRESSION_LZMA, COMPRESSION_LERC, COMPRESSION_PIXARLOG}) {
            QTest::addRow("%d", codec) << codec << 8;
        }
        for (const int codec : {COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4, COMPRESSION_JBIG}) {
            QTest::addRow("%d", codec) << codec << 1;
        }
    }

    void aStripWithTooFewRowsIsRefused() {
        QFETCH(const int, codec);
        QFETCH(const int, bits);
        if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(codec)) == 0) {
            QSKIP("This libtiff lacks the codec.");
        }
        TiffPage page{128 / bits,
                      8,
                      {stripOf(codec, std::string(128, '\x0f'), bits)},
                      {{TIFFTAG_COMPRESSION, codec}, {TIFFTAG_BITSPERSAMPLE, bits}}};
        QCOMPARE(refusalOf(tiffWith({page})), "");
        page.height = 9;
        QVERIFY(!refusalOf(tiffWith({page})).isEmpty());
    }

    void aJbigHeaderMayNotPromiseMoreThanItsStrip() {
        if (TIFFIsCODECConfigured(COMPRESSION_JBIG) == 0) {
            QSKIP("This libtiff has no JBIG.");
        }
        const std::string strip = stripOf(COMPRESSION_JBIG, std::string(128, '\x0f'), 1).replace(4, 8, 8, '\xfe');
        VERIFY_CONTAINS(
            refusalOf(
                tiffWith({{128, 8, {strip}, {{TIFFTAG_COMPRESSION, COMPRESSION_JBIG}, {TIFFTAG_BITSPERSAMPLE, 1}}}})),
            "JBIG");
    }

    void aDeflateStripMayHaveRowsToSpare() {
        std::string rows;
        for (int row = 0; row < 64; ++row) {
            rows += "0123456789abcdef";
        }
        for (const auto& [bits, predictor] :
             {std::pair{8, PREDICTOR_NONE}, {16, PREDICTOR_HORIZONTAL}, {32, PREDICTOR_FLOATINGPOINT}}) {
            const Tags tags{{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                            {TIFFTAG_BITSPERSAMPLE, bits},
                            {TIFFTAG_PREDICTOR, predictor},
                            {TIFFTAG_SAMPLEFORMAT, bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT}};
            const Bytes read = readAll(*openSource(
                tiffWith({{128 / bits, 10, {stripOf(COMPRESSION_ADOBE_DEFLATE, rows, bits, predictor)}, tags}})));
            QCOMPARE(std::string(reinterpret_cast<const char*>(read.data()), read.size()), rows.substr(0, 160));
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(pieces, PiecesTest)
#include "pieces_test.moc"
