#include "tests/support/opening.h"

#include <cstdio> // jpeglib.h needs it first.

#include <gif_lib.h>
#include <jpeglib.h>
#include <webp/encode.h>

namespace warptally::tests {

class PicturesTest : public QObject {
    Q_OBJECT

    static std::string bmp(int width, int height, int bits, int compression, const std::string& table,
                           const std::string& pixels) {
        return "BM" + packed({0, 0, 54 + std::ssize(table), 40, width, height}, 4) + packed({1, bits}, 2) +
               packed({compression, 0, 0, 0, 0, 0}, 4) + table + pixels;
    }

private slots:
    void netpbmGivesStoredValues() {
        VERIFY_NUMBERS(fileWith("a", "P1 3 1 01#x\n1"), 0, 1, 1);
        VERIFY_NUMBERS(fileWith("a", "P4 2 2\n\x80\x7f"), 1, 0, 0, 1);
        VERIFY_NUMBERS(fileWith("a", "P2\n#x\n2 1 1000\n1000 7"), 1000, 7);
        VERIFY_NUMBERS(fileWith("a", "P5\r\n1 1\r\n255\r\nA"), 'A');
        VERIFY_NUMBERS(fileWith("a", "Pf 1 2 -1\n" + packed({0x3f800000, 0x40000000}, 4)), 2, 1);
        VERIFY_NUMBERS(fileWith("a", "P5 1 1 255\nAP5 2 1 255\nBC", {.path = {}, .selection = {.allPages = true}}), 'A',
                       'B', 'C');
        VERIFY_CONTAINS(refusalOf(fileWith("a", "P2 1 1 9 10")), "maximum");
        VERIFY_CONTAINS(refusalOf(fileWith("a", "P6 4000000000 4000000000 255\nabc")), "cut short");
    }

    void aNetpbmHeaderMayEndWithMoreThanOneByte() {
        for (const char* text : {"P5\n2 1\n255 \nAB", "P5\r\n2 1\r\n255\r\nAB\r\n", "P5 2 1 +255 \r\nAB"}) {
            VERIFY_NUMBERS(fileWith("a", text), 'A', 'B');
        }
        VERIFY_NUMBERS(fileWith("a", "P5\r2 1\r255\r\nA"), '\n', 'A');
        VERIFY_NUMBERS(fileWith("a", "P5 2 1 255\n\nA\n"), '\n', 'A');
    }

    void bmpGivesFieldsAndRuns() {
        VERIFY_NUMBERS(fileWith("a", bmp(1, 2, 24, 0, "", packed({0x010203, 0x040506}, 4))), 4, 5, 6, 1, 2, 3);
        VERIFY_NUMBERS(fileWith("a", bmp(1, 1, 16, 3, packed({0xf800, 0x7e0, 31}, 4), packed({0xffe1}, 4))), 31, 63, 1);
        const FileSource indexes{{}, {}, {}, PaletteUse::Index};
        VERIFY_NUMBERS(fileWith("a", bmp(3, 2, 4, 2, "", packed({3, 0x12, 0, 0, 0, 3, 0x34, 0x50, 0, 1}, 1)), indexes),
                       3, 4, 5, 1, 2, 1);
        VERIFY_CONTAINS(refusalOf(fileWith("a", bmp(3, 1, 8, 1, "", packed({9, 0}, 1)))), "leaves");
        VERIFY_CONTAINS(refusalOf(fileWith("a", bmp(60000, 60000, 8, 1, "", packed({0, 1}, 1)))), "cut short");
    }

    void gifGivesInterlacedFramesAsPages() {
        FileSource file = fileWith("a.gif", "");
        std::array<GifColorType, 4> colors{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {0, 0, 0}}};
        const ColorMapObject map{4, 2, false, colors.data()};
        GifFileType* const gif = EGifOpenFileName(file.path.c_str(), false, nullptr);
        EGifPutScreenDesc(gif, 1, 3, 2, 0, &map);
        for (const bool interlaced : {false, true}) {
            std::array<GifPixelType, 3> pixels{0, 1, 2};
            EGifPutImageDesc(gif, 0, 0, 1, 3, interlaced, nullptr);
            EGifPutLine(gif, pixels.data(), 3);
        }
        EGifCloseFile(gif, nullptr);
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        file.palette = PaletteUse::Index;
        file.selection.allPages = true;
        VERIFY_NUMBERS(file, 0, 1, 2, 0, 2, 1);
        VERIFY_CONTAINS(refusalOf(fileWith("cut", textOf(file.path).substr(0, 38))), "cut short");
    }

    void aGifsTransparentIndexIsAColorKey() {
        FileSource file = fileWith("a.gif", "", {.path = {}, .palette = PaletteUse::Index});
        GifFileType* const gif = EGifOpenFileName(file.path.c_str(), false, nullptr);
        EGifPutScreenDesc(gif, 1, 1, 8, 0, nullptr);
        std::array<GifColorType, 4> colors{};
        const ColorMapObject map{4, 2, false, colors.data()};
        for (const GifByteType transparent : {2, 3}) {
            const std::array<GifByteType, 4> control{1, 0, 0, transparent};
            EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, control.size(), control.data());
            EGifPutImageDesc(gif, 0, 0, 1, 1, false, &map);
            EGifPutPixel(gif, 2);
        }
        EGifCloseFile(gif, nullptr);
        QVERIFY(openSource(file)->info().declared.colorKeys == std::vector<Value>{2});
        file.selection.allPages = true;
        QVERIFY(!openSource(file)->info().hasTransparency());
    }

    void aTransparentColourIsNoTransparentLuma() {
        FileSource file = fileWith("keyed.png", "");
        writePng(file.path, {.width = 1, .height = 1, .colorType = 2, .samples = {1, 2, 3}, .colorKey = 2});
        QVERIFY(openSource(file)->info().hasTransparency());
        file.subset.luma = true;
        QVERIFY(openSource(file)->info().declared.colorKeys.empty());
    }

    void eachGifFrameMayHaveItsOwnPalette() {
        const FileSource file = fileWith("a.gif", "", {.path = {}, .selection = {.allPages = true}});
        GifFileType* const gif = EGifOpenFileName(file.path.c_str(), false, nullptr);
        EGifPutScreenDesc(gif, 1, 1, 8, 0, nullptr);
        Numbers expected;
        for (GifPixelType frame = 0; frame < 40; ++frame) {
            std::array<GifColorType, 256> colors{};
            colors.at(frame) = {frame, 1, 2};
            const ColorMapObject map{256, 8, false, colors.data()};
            EGifPutImageDesc(gif, 0, 0, 1, 1, false, &map);
            EGifPutPixel(gif, frame);
            expected.insert(expected.end(), {static_cast<double>(frame), 1, 2});
        }
        EGifCloseFile(gif, nullptr);
        QCOMPARE(numbersOf(file), expected);
    }

    void furtherPicturesOfAJpegHaveANotice() {
        const FileSource file = fileWith("a.jpg", "");
        writeJpeg(file.path, 1, 1, randomBytes(3));
        const std::string jpeg = textOf(file.path);
        QCOMPARE(noticesOf(fileWith("a", jpeg + "maker's notes")), "");
        VERIFY_CONTAINS(noticesOf(fileWith("a", jpeg + jpeg)), "Another picture");
        const auto withSecondOf = [&](std::int64_t type) {
            const std::string index = "MPF" + packed({0, 'I', 'I'}, 1) + packed({42, 8, 0, 1, 0xb002, 7}, 2) +
                                      packed({32, 26, 0, 0x30000, 0, 0, 0, type, 0, 0, 0}, 4);
            return fileWith("a",
                            packed({0xffd8, 0xffe2, 2 + std::ssize(index)}, 2, true) + index + jpeg.substr(2) + jpeg);
        };
        VERIFY_CONTAINS(noticesOf(withSecondOf(0x20002)), "lists 2 pictures");
        QCOMPARE(noticesOf(withSecondOf(0x10001)), ""); // A thumbnail.
    }

    void jpegInksAreAsStored() {
        const FileSource file = fileWith("a.jpg", "");
        std::FILE* const out = std::fopen(file.path.c_str(), "wb");
        jpeg_error_mgr errors{};
        jpeg_compress_struct jpeg{};
        jpeg.err = jpeg_std_error(&errors);
        jpeg_create_compress(&jpeg);
        jpeg_stdio_dest(&jpeg, out);
        jpeg.image_width = jpeg.image_height = 1;
        jpeg.input_components = 4;
        jpeg.in_color_space = JCS_CMYK;
        jpeg_set_defaults(&jpeg);
        jpeg_start_compress(&jpeg, TRUE);
        std::array<JSAMPLE, 4> pixel{0, 64, 128, 255};
        JSAMPROW row = pixel.data();
        jpeg_write_scanlines(&jpeg, &row, 1);
        jpeg_finish_compress(&jpeg);
        jpeg_destroy_compress(&jpeg);
        std::fclose(out);
        VERIFY_NUMBERS(file, 0, 64, 128, 255);
        VERIFY_CONTAINS(noticesOf(file), "255 is no ink");
    }

    void webpIsNotPremultiplied() {
        const std::array<std::uint8_t, 4> pixel{200, 100, 50, 9};
        std::uint8_t* encoded = nullptr;
        const std::size_t size = WebPEncodeLosslessRGBA(pixel.data(), 1, 1, 4, &encoded);
        const std::string content(encoded, encoded + size);
        WebPFree(encoded);
        VERIFY_NUMBERS(fileWith("a", content), 200, 100, 50, 9);
        VERIFY_CONTAINS(refusalOf(fileWith("a", content.substr(0, size - 2))), "cut short");
    }

    void rawRowsTakeAStrideAndARegion() {
        FileSource file = fileWith("a", packed({1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9}, 1), {{}, {.width = 3, .stride = 4}});
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        file.subset.roi = PixelRegion{1, 1, 2, 2};
        VERIFY_NUMBERS(file, 5, 6, 8, 9);
        file.subset.roi = PixelRegion{2, 1, 2, 2};
        QCOMPARE(failureOf(file).option, Option::Region);
    }

    void otherFormatsAreNamedAndCountedAsBytes() {
        VERIFY_CONTAINS(noticesOf(fileWith("a.jpg", packed({24}, 4, true) + "ftypisom")), "MP4");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(pictures, PicturesTest)
#include "pictures_test.moc"
