// Which pages of a scanner's or a microscope's TIFF are counted together.
#include "tests/engine/formats/tiff_writer.h"

namespace warptally::tests {

class SlidesTest : public QObject {
    Q_OBJECT

    using Names = std::vector<std::string>;

    static TiffPage describedPage(int width, char value, const std::string& description) {
        return flatPage(width, 1, value, {{TIFFTAG_IMAGEDESCRIPTION, description}});
    }

    /// Of one pixel each, from 1 on.
    static std::vector<TiffPage> planes(char count, const Tags& ofFirst) {
        std::vector<TiffPage> pages;
        for (char value = 1; value <= count; ++value) {
            pages.push_back(flatPage(1, 1, value, value == 1 ? ofFirst : Tags{}));
        }
        return pages;
    }

    static Names channelsOf(const FileSource& source) { return namesOf(openSource(source)->info().channels); }

    static bool refusesToPool(const FileSource& source) {
        const Diagnostic failure = failureOf(source);
        return failure.kind == Diagnostic::Usage && failure.option == Option::Page;
    }

private slots:
    void onlyTheFullSizeOfASlideIsCounted_data() {
        QTest::addColumn<int>("tag");
        QTest::addColumn<QString>("text");
        QTest::newRow("Aperio") << TIFFTAG_IMAGEDESCRIPTION << "Aperio Image Library v12\r\n2x1";
        QTest::newRow("Philips") << TIFFTAG_SOFTWARE << "Philips DP v1.0";
        QTest::newRow("Hamamatsu") << 65420 << "1";
        QTest::newRow("Zeiss") << 34412 << "any";
    }

    void onlyTheFullSizeOfASlideIsCounted() {
        QFETCH(const int, tag);
        QFETCH(const QString, text);
        const std::vector pages{flatPage(2, 1, 1, {{tag, text.toStdString()}}), flatPage(1, 1, 2), flatPage(2, 1, 3),
                                flatPage(5, 1, 4), flatPage(2, 1, 5, {{TIFFTAG_SUBFILETYPE, 9}})};
        const FileSource all = allPagesWith(pages);
        VERIFY_NUMBERS(all, 1, 1, 3, 3);
        QCOMPARE(openSource(all)->info().pages, 5U);
        VERIFY_CONTAINS(noticesOf(all), "masks: 1 page");
        VERIFY_CONTAINS(noticesOf(all), "overviews: 2 pages");
        VERIFY_NUMBERS(tiffWith(pages, {.page = 1}), 2);
    }

    void ventanaBeginsWithItsLabel() {
        VERIFY_NUMBERS(allPagesWith({describedPage(3, 1, "Label_Image"), describedPage(3, 2, "Probability_Image"),
                                     describedPage(2, 3, "level=0 mag=40"), describedPage(1, 4, "level=1 mag=20")}),
                       3, 3);
    }

    void qptiffStainsAreChannels() {
        const auto page = [](int width, char value, const std::string& type, const std::string& name) {
            return describedPage(
                width, value,
                "<?xml version='1.0' encoding='utf-16'?><PerkinElmer-QPI-ImageDescription><ImageType>" + type +
                    "</ImageType><Name>" + name +
                    "</Name><ScanProfile><Name>x</Name></ScanProfile>"
                    "</PerkinElmer-QPI-ImageDescription>");
        };
        std::vector pages{page(2, 1, "FullResolution", "DAPI"), page(2, 2, "FullResolution", "Cy5"),
                          page(2, 3, "FullResolution", "Cy5"), page(2, 4, "Thumbnail", ""),
                          page(1, 5, "ReducedResolution", "DAPI")};
        VERIFY_NUMBERS(allPagesWith(pages), 1, 2, 3, 1, 2, 3);
        QCOMPARE(channelsOf(allPagesWith(pages)), (Names{"DAPI", "Cy5 (1)", "Cy5 (2)"}));
        VERIFY_NUMBERS(tiffWith(pages, {.page = 1}), 2, 2);
        pages[1] = flatPage(2, 1, 2);
        QVERIFY(refusesToPool(allPagesWith(pages)));
    }

    void scanImageChannelsTakeTurns_data() {
        QTest::addColumn<int>("tag");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<unsigned>("channels");
        QTest::newRow("2016") << TIFFTAG_SOFTWARE << "SI.x = 1\nSI.hChannels.channelSave = [1;3]\nSI.y = 2" << 2U;
        QTest::newRow("one") << TIFFTAG_SOFTWARE << "SI.hChannels.channelSave = 2" << 1U;
        QTest::newRow("4") << TIFFTAG_IMAGEDESCRIPTION << "Frame = 1\nscanimage.SI4.channelsSave = [1 2 4]\n" << 3U;
        QTest::newRow("3") << TIFFTAG_IMAGEDESCRIPTION << "state.acq.numberOfChannelsSave=2\rstate.x=1" << 2U;
        QTest::newRow("misfit") << TIFFTAG_SOFTWARE << "SI.hChannels.channelSave = [1;2;3;4]" << 0U;
        QTest::newRow("no setting") << TIFFTAG_IMAGEDESCRIPTION << "frameNumbers = 1" << 0U;
    }

    void scanImageChannelsTakeTurns() {
        QFETCH(const int, tag);
        QFETCH(const QString, settings);
        QFETCH(const unsigned, channels);
        const FileSource file = allPagesWith(planes(6, {{tag, settings.toStdString()}}));
        QCOMPARE(refusesToPool(file), channels == 0);
        if (channels != 0) {
            VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6);
            QCOMPARE(openSource(file)->info().channelCount(), channels);
        }
    }

    void planesThatNameTheirStainAreSorted() {
        std::vector<TiffPage> microManager;
        std::vector<TiffPage> hamamatsu;
        char value = 0;
        for (const std::string stain : {"DAPI", "DAPI", "GFP", "GFP"}) {
            microManager.push_back(flatPage(1, 1, ++value, {{51123, R"({"Channel": ")" + stain + R"("})"}}));
            hamamatsu.push_back(flatPage(1, 1, value, {{65420, 1}, {65434, stain}}));
        }
        for (std::vector<TiffPage> pages : {microManager, hamamatsu}) {
            VERIFY_NUMBERS(allPagesWith(pages), 1, 3, 2, 4);
            QCOMPARE(channelsOf(allPagesWith(pages)), (Names{"DAPI", "GFP"}));
            pages.pop_back();
            QVERIFY(refusesToPool(allPagesWith(pages)));
        }
    }

    void fluoViewListsItsAxes() {
        std::string header(1300, '\0');
        header.replace(484, 1, "Z").replace(500, 1, "\2").replace(584, 2, "Ch").replace(600, 1, "\2");
        VERIFY_NUMBERS(allPagesWith(planes(4, {{34361, {TIFF_BYTE, 1300, header}}})), 1, 3, 2, 4);
    }

    void leicaListsEveryDirectory() {
        const std::string description =
            "<scn><collection sizeX='90' sizeY='30'>"
            "<image><pixels><dimension r='0' ifd='0'/></pixels><view sizeX='90' sizeY='30'/></image>"
            "<image><pixels><dimension r='0' c='0' ifd='1'/><dimension r='1' c='0' ifd='2'/><dimension r='0' c='1' "
            "ifd='3'/>"
            "</pixels><view sizeX='9' sizeY='3'/><channel index='0' name='A'/><channel index='1' name='B'/></image>"
            "</collection></scn>";
        const FileSource file = allPagesWith(planes(4, {{TIFFTAG_IMAGEDESCRIPTION, description}}));
        VERIFY_NUMBERS(file, 2, 4);
        QCOMPARE(channelsOf(file), (Names{"A", "B"}));
        QVERIFY(refusesToPool(allPagesWith(planes(3, {{TIFFTAG_IMAGEDESCRIPTION, description}}))));
    }

    void lsmDepartsFromTiff() {
        // LZW's codes of nine bits for: clear, 1, 0, end. They take more than the two bytes that the file says.
        const std::string compressed = packed({0x80, 0x00, 0x40, 0x10, 0x10}, 1);
        for (const bool lzw : {false, true}) {
            const TiffPage page{1,
                                1,
                                {lzw ? compressed : packed({1}, 2), lzw ? compressed : packed({1}, 2)},
                                {{TIFFTAG_BITSPERSAMPLE, {TIFF_SHORT, 2, packed({16, 16, 0}, 2)}},
                                 {TIFFTAG_COMPRESSION, lzw ? COMPRESSION_LZW : COMPRESSION_NONE},
                                 {TIFFTAG_STRIPBYTECOUNTS, {TIFF_LONG, 2, packed({2, 2}, 4)}},
                                 {TIFFTAG_SAMPLESPERPIXEL, 2},
                                 {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}}};
            std::vector pages{page, flatPage(1, 1, 9, {{TIFFTAG_SUBFILETYPE, 1}}), page};
            QVERIFY(!refusalOf(allPagesWith(pages)).isEmpty());
            pages[0].tags.insert({34412, "any"});
            VERIFY_NUMBERS(allPagesWith(pages), 1, 1, 1, 1);
            VERIFY_NUMBERS(tiffWith(pages, {.page = 1}), 9);
        }
    }

    void picturesThatAreNamedAsLabelsAreLeftOut() {
        VERIFY_NUMBERS(allPagesWith({describedPage(1, 1, "a label"), describedPage(3, 2, "Macro")}), 1);
        const auto image = [](const std::string& name, const std::string& directory) {
            return "<Image Name='" + name + "'><Pixels DimensionOrder='XYZCT'><TiffData IFD='" + directory +
                   "'/></Pixels></Image>";
        };
        const std::string description =
            "<OME>" + image("well 1", "0") + image("label image", "1") + image("well 2", "2") + "</OME>";
        const FileSource file = allPagesWith({describedPage(1, 1, description), flatPage(3, 1, 2), flatPage(2, 1, 3)});
        VERIFY_NUMBERS(file, 1, 3, 3);
        QCOMPARE(openSource(file)->info().pages, 3U);
        TiffPage base = flatPage(8, 8, 1, {{TIFFTAG_IMAGEDESCRIPTION, description}});
        QVERIFY(refusesToPool(allPagesWith({base, flatPage(3, 1, 2), flatPage(4, 4, 3)})));
    }

    void aPyramidThatIsNotMarkedIsRefused() {
        for (const auto& [width, height] : {std::pair{8, 4}, {9, 5}, {4, 2}}) {
            const FileSource file = allPagesWith({flatPage(17, 9, 1), flatPage(width, height, 2)});
            QVERIFY(refusesToPool(file));
            VERIFY_CONTAINS(refusalOf<UsageError>(file), "pyramid");
        }
        QVERIFY(refusesToPool(allPagesWith({flatPage(4, 2, 1), flatPage(8, 4, 2)})));
        QVERIFY(refusesToPool(allPagesWith({flatPage(64, 32, 1), flatPage(4, 2, 2)})));
        QCOMPARE(numbersOf(allPagesWith({flatPage(17, 9, 1), flatPage(8, 7, 2)})).size(), 17U * 9 + 8 * 7);
        VERIFY_NUMBERS(allPagesWith({flatPage(2, 2, 1), flatPage(1, 1, 2, {{TIFFTAG_OSUBFILETYPE, 2}})}), 1, 1, 1, 1);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(slides, SlidesTest)
#include "slides_test.moc"
