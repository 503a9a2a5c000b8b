#include "tests/support/opening.h"

#include <tiffio.h>

#include <filesystem>

namespace warptally::tests {

class StacksTest : public QObject {
    Q_OBJECT

    /// One strip a plane, of bytes unless `adjust` says otherwise.
    static FileSource tiff(unsigned width, unsigned height, std::vector<std::string> planes,
                           const std::function<void(TIFF*)>& adjust, const char* mode = "w") {
        FileSource file = fileWith("s.tif", "");
        TIFF* const out = TIFFOpen(file.path.c_str(), mode);
        for (std::string& plane : planes) {
            TIFFSetField(out, TIFFTAG_IMAGEWIDTH, width);
            TIFFSetField(out, TIFFTAG_IMAGELENGTH, height);
            TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 8);
            TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
            adjust(out);
            TIFFWriteEncodedStrip(out, 0, plane.data(), std::ssize(plane));
            TIFFWriteDirectory(out);
        }
        TIFFClose(out);
        return file;
    }

    static FileSource described(const char* description,
                                std::vector<std::string> planes = {"\1\2", "\3\4", "\5\6", "\7\10"}) {
        return tiff(2, 1, std::move(planes),
                    [=](TIFF* out) { TIFFSetField(out, TIFFTAG_IMAGEDESCRIPTION, description); });
    }

    /// One directory of two pixels, with four more behind them, and a tag that libtiff would not write.
    static FileSource withTag(int tag, int type, int count, int value, const std::function<void(TIFF*)>& adjust) {
        const auto withStandIn = [&](TIFF* out) {
            adjust(out);
            TIFFSetField(out, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        };
        std::string content = textOf(tiff(2, 1, {"\1\2\3\4\5\6"}, withStandIn).path);
        content.replace(content.find(packed({TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT}, 2)), 12,
                        packed({tag, type}, 2) + packed({count, value}, 4));
        return fileWith("s.tif", content);
    }

private slots:
    void aHyperstackHasAxesForTimeAndDepth_data() {
        QTest::addColumn<QString>("description");
        QTest::addColumn<bool>("timeIsSlowest");
        QTest::newRow("ImageJ") << "ImageJ=1.5\nimages=6\nslices=3\nframes=2\n" << true;
        QTest::newRow("tifffile") << R"({"shape": [2, 3, 1, 2], "axes": "ZTYX"})" << false;
        QTest::newRow("OME") << R"(<OME><Pixels DimensionOrder="XYTCZ" SizeT="3" SizeZ="2"/></OME>)" << false;
    }

    void aHyperstackHasAxesForTimeAndDepth() {
        QFETCH(const QString, description);
        const Axes axes = openSource(described(qPrintable(description), {6, "ab"}))->info().axes;
        QCOMPARE(shapeOf(axes), (std::vector<std::uint64_t>{2, 3, 1, 2}));
        QTEST(axes[0].role == Axis::Time && axes[1].role == Axis::Depth, "timeIsSlowest");
        QVERIFY(axes[0].role != Axis::Other && axes[1].role != Axis::Other);
    }

    void allPagesFollowOneAnother() {
        FileSource file = described("");
        file.selection.allPages = true;
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6, 7, 8);
        file.subset.roi = PixelRegion{1, 0, 1, 1};
        VERIFY_NUMBERS(file, 2, 4, 6, 8);
    }

    void picturesInSubIfdsHaveANotice() {
        for (const int type : {0, FILETYPE_REDUCEDIMAGE}) {
            int directory = 0;
            FileSource file = tiff(1, 1, {"\1", "\2", "\3", "\4", "\5"}, [&](TIFF* out) {
                if (const std::uint64_t offset = 0; directory == 2) {
                    TIFFSetField(out, TIFFTAG_SUBIFD, 1, &offset);
                }
                TIFFSetField(out, TIFFTAG_SUBFILETYPE, directory++ == 3 ? type : 0);
            });
            file.selection.allPages = true;
            VERIFY_NUMBERS(file, 1, 2, 3, 5);
            QCOMPARE(noticesOf(file).contains("SubIFDs"), type == 0);
        }
    }

    void pagesOfSeveralKindsAreReadInAnyOrder() {
        for (const bool bigEndian : {false, true}) {
            std::vector<TiffPicture> pages;
            Bytes all;
            for (unsigned page = 0; page < 12; ++page) {
                const unsigned width = 20 + page % 3;
                pages.push_back({width, 18, SampleType::U16, 3, randomBytes(width * 18 * 6, page), COMPRESSION_LZW,
                                 page % 2 == 0, page % 4 == 0, bigEndian});
                all.insert(all.end(), pages.back().samples.begin(), pages.back().samples.end());
            }
            const FileSource file = fileWith("s.tif", "", {.path = {}, .selection = {.allPages = true}});
            writeTiff(file.path, pages);
            QVERIFY(readAll(*openSource(file)) == all);
            QVERIFY(readsInAnyOrder(file));
            pages[7].type = SampleType::I16;
            writeTiff(file.path, pages);
            VERIFY_CONTAINS(messageOf<UsageError>([&] { openSource(file); }), "page 7");
        }
    }

    void reducedCopiesAreLeftOut() {
        for (const char* mode : {"wl", "wb", "w8l", "w8b"}) {
            unsigned page = 0;
            const auto everyOther = [&](TIFF* out) { TIFFSetField(out, TIFFTAG_SUBFILETYPE, page++ % 2); };
            FileSource file = tiff(1, 1, {"\1", "\2", "\3", "\4"}, everyOther, mode);
            file.selection.page = 3;
            VERIFY_NUMBERS(file, 4);
            file.selection.allPages = true;
            VERIFY_NUMBERS(file, 1, 3);
        }
    }

    void aPageIsValidatedWhenItIsRead() {
        std::string content = textOf(described("").path);
        const std::string stripOffset = packed({TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, 0}, 2);
        const std::size_t third = content.find(stripOffset, content.find("\5\6"));
        FileSource file = fileWith("s.tif", content.replace(third + 8, 4, packed({1 << 20}, 4)));
        file.selection.page = 3;
        VERIFY_NUMBERS(file, 7, 8);
        file.selection.allPages = true;
        QCOMPARE(openSource(file)->info().pixels, 8);
        VERIFY_CONTAINS(refusalOf(file), "cut short");
    }

    void aBrokenChainIsRefused() {
        const std::string whole = textOf(described("").path);
        VERIFY_CONTAINS(refusalOf(fileWith("s.tif", whole.substr(0, whole.size() / 2))), "cut short");
        const std::string looping = whole.substr(0, whole.size() - 4) + whole.substr(4, 4);
        VERIFY_CONTAINS(refusalOf(fileWith("s.tif", looping)), "loop");
    }

    void labHasSignedChroma() {
        const auto lab = [](int photometric, int bits, const std::string& samples) {
            return tiff(1, 1, {samples}, [=](TIFF* out) {
                TIFFSetField(out, TIFFTAG_SAMPLESPERPIXEL, 3);
                TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, bits);
                TIFFSetField(out, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
                TIFFSetField(out, TIFFTAG_PHOTOMETRIC, photometric);
            });
        };
        VERIFY_NUMBERS(lab(PHOTOMETRIC_CIELAB, 8, packed({255, -128, 127}, 1)), 255, -128, 127);
        VERIFY_NUMBERS(lab(PHOTOMETRIC_CIELAB, 16, packed({65535, 5, -300}, 2)), 65535, 5, -300);
        VERIFY_NUMBERS(lab(PHOTOMETRIC_ICCLAB, 8, packed({255, 128, 200}, 1)), 255, 128, 200);
    }

    void stainsAreChannels() {
        FileSource file = described("ImageJ=1.54\nimages=4\nchannels=2\nslices=2\n");
        VERIFY_NUMBERS(file, 1, 3, 2, 4);
        file = described(R"(<OME><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" SizeT="1">)"
                         R"(<Channel Name="DAPI"/><Channel Name="GFP"/><TiffData/></Pixels></Image></OME>)");
        file.selection.allPages = true;
        VERIFY_NUMBERS(file, 1, 5, 2, 6, 3, 7, 4, 8);
        QCOMPARE(namesOf(openSource(file)->info().channels), (std::vector<std::string>{"DAPI", "GFP"}));
        described("ImageJ=1.54\nimages=6\nchannels=2\n");
        VERIFY_CONTAINS(refusalOf<UsageError>(file), "different channels");
    }

    void imageJPlanesNeedNoDirectoryPastFourGibibytes() {
        FileSource file = tiff(1024, 1024, {std::string(1 << 20, '\1')}, [](TIFF* out) {
            TIFFSetField(out, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=5000\n");
        });
        VERIFY_CONTAINS(refusalOf(file), "cut short");
        std::filesystem::resize_file(file.path, 8 + (std::uint64_t{5000} << 20));
        file.selection.page = 4096; // An offset of 32 bits would come round to the first page.
        QVERIFY(readAll(*openSource(file)) == Bytes(1 << 20));
    }

    void aLostDescriptionPoolsNothing() {
        std::string content = textOf(described("ImageJ=1.54\nimages=4\nchannels=2\n").path);
        content.replace(content.find(packed({TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII}, 2)) + 8, 4, packed({1 << 20}, 4));
        VERIFY_CONTAINS(
            refusalOf<UsageError>(fileWith("s.tif", content, {.path = {}, .selection = {.allPages = true}})),
            "cut short");
    }

    void tifffileNamesItsChannelAxis() {
        FileSource file = described(R"({"shape": [2, 2, 1, 2], "axes": "ZCYX"})");
        file.selection.allPages = true;
        VERIFY_NUMBERS(file, 1, 3, 2, 4, 5, 7, 6, 8);
        described(R"({"shape": [2, 2, 1, 2], "axes": "CZYX"})");
        VERIFY_NUMBERS(file, 1, 5, 2, 6, 3, 7, 4, 8);
        for (const char* other : {R"({"shape": [4, 1, 2], "axes": "ZYC"})", R"({"shape": [0, "x"]})", "{"}) {
            described(other);
            VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6, 7, 8);
        }
        described(R"({"shape": [3, 1, 2], "axes": "CYX"})");
        VERIFY_CONTAINS(refusalOf<UsageError>(file), "different channels");
    }

    void oneDirectoryMayStandForAStack() {
        const char* const truncated = R"({"shape": [3, 1, 2], "truncated": true})";
        FileSource file = described(truncated, {"\1\2\3\4\5\6"});
        file.selection.allPages = true;
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6);
        VERIFY_CONTAINS(refusalOf(described(truncated)), "planes with no directory");
        withTag(33629, TIFF_RATIONAL, 3, 8, [](TIFF*) {}); // MetaMorph's.
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6);
    }

    void whatLibtiffWouldIgnoreIsRefused() {
        VERIFY_CONTAINS(refusalOf(withTag(TIFFTAG_IMAGEDEPTH, TIFF_LONG, 1, 3, [](TIFF*) {})), "volume");
        const auto packBits = [](TIFF* out) { TIFFSetField(out, TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS); };
        VERIFY_CONTAINS(refusalOf(withTag(TIFFTAG_PREDICTOR, TIFF_SHORT, 1, 2, packBits)), "predictor");
        VERIFY_NUMBERS(withTag(TIFFTAG_PREDICTOR, TIFF_SHORT, 1, 1, packBits), 1, 2);
        const FileSource file = described("");
        std::filesystem::resize_file(file.path, std::uint64_t{5} << 30);
        VERIFY_CONTAINS(refusalOf(file), "4 GiB");
    }

    void whatIsNotThePictureSaysSo() {
        const auto thumbnail = [](TIFF* out) { TIFFSetField(out, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE); };
        VERIFY_CONTAINS(noticesOf(tiff(1, 1, {"\1"}, thumbnail)), "thumbnail");
        VERIFY_CONTAINS(noticesOf(described(R"(<OME><Pixels DimensionOrder="XYZCT"><TiffData/></Pixels></OME>)")),
                        "leaves them out: 3 planes");
    }

    void subsampledColourCoversItsPixels() {
        VERIFY_NUMBERS(tiff(3, 1, {"\1\2\77\77\10\11\3\77\77\77\12\13"},
                            [](TIFF* out) {
                                TIFFSetField(out, TIFFTAG_SAMPLESPERPIXEL, 3);
                                TIFFSetField(out, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
                                TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
                            }),
                       1, 8, 9, 2, 8, 9, 3, 10, 11);
    }

    void oneHugeStripIsReadByRows() {
        constexpr unsigned side = 2050;
        std::string samples(std::size_t{side} * side * 4, '\5');
        for (const std::size_t at : {std::size_t{0}, samples.size() - 200'000}) {
            std::memcpy(&samples[at], randomBytes(200'000).data(), 200'000);
        }
        for (const auto& [codec, predictor, mode] : {std::tuple{COMPRESSION_LZW, 2, "wb"},
                                                     {COMPRESSION_ADOBE_DEFLATE, 3, "wl"},
                                                     {COMPRESSION_PACKBITS, 1, "wl"},
                                                     {COMPRESSION_ZSTD, 1, "wb"}}) {
            const auto adjust = [compression = codec, prediction = predictor](TIFF* out) {
                TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 32);
                TIFFSetField(out, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
                TIFFSetField(out, TIFFTAG_COMPRESSION, compression);
                if (prediction != 1) {
                    TIFFSetField(out, TIFFTAG_PREDICTOR, prediction);
                }
            };
            const auto dataset = openSource(tiff(side, side, {samples}, adjust, mode));
            QCOMPARE(dataset->granule(), side);
            Bytes part(400);
            dataset->read(3 * side - 50, 100, part.data());
            QVERIFY(std::memcmp(part.data(), &samples[4 * (3 * side - 50)], part.size()) == 0);
            QVERIFY(std::memcmp(readAll(*dataset).data(), samples.data(), samples.size()) == 0);
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(stacks, StacksTest)
#include "stacks_test.moc"
