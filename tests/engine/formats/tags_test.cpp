// What a TIFF's tags declare about its values, and what happens where they are cut short.
#include "engine/formats/formats.h"
#include "tests/engine/formats/tiff_writer.h"

namespace warptally::tests {

class TagsTest : public QObject {
    Q_OBJECT

    using Scales = std::vector<Polynomial>;
    using Texts = std::vector<std::string>;

    static constexpr int metadata = 42112;
    static constexpr int noData = 42113;

    /// As the reader gives it, before anything is applied.
    static DatasetInfo infoOf(const FileSource& source) {
        const Container container = openContainer(source, {});
        return container.open(0, source.selection.page.value_or(0))->info();
    }

    static TiffPage wordPage(Tags tags) {
        tags.insert({TIFFTAG_BITSPERSAMPLE, 16});
        return {1, 1, {"abcd"}, std::move(tags)};
    }

    static std::string item(int band, const std::string& role, const std::string& text) {
        return "<Item name='X' sample='" + std::to_string(band) + "' role='" + role + "'>" + text + "</Item>";
    }

    static DatasetInfo twoBandsWith(const std::string& items) {
        return infoOf(
            tiffWith({{1,
                       1,
                       {"ab"},
                       {{TIFFTAG_SAMPLESPERPIXEL, 2}, {metadata, "<GDALMetadata>" + items + "</GDALMetadata>"}}}}));
    }

    static TiffPage maskPage(int width, char bits, int type = FILETYPE_MASK) {
        return {width,
                1,
                {std::string(1, bits)},
                {{TIFFTAG_SUBFILETYPE, type}, {TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK}}};
    }

    static Bytes bytesOfMask(const FileSource& source, std::uint64_t page) {
        return readAll(*openContainer(source, {}).openMask(page));
    }

private slots:
    void noDataIsANumberAsText_data() {
        QTest::addColumn<QString>("written");
        QTest::addColumn<QString>("declared");
        for (const auto& [written, declared] : {std::pair{" -9999 ", "-9999"},
                                                {"+7", "7"},
                                                {"nan", "nan"},
                                                {"0,5", "0.5"},
                                                {"-1.#INF", "-inf"},
                                                {"1.#QNAN", "nan"},
                                                {"none", ""},
                                                {"1 2", ""},
                                                {"18446744073709551615", "18446744073709551615"}}) {
            QTest::newRow(written) << written << declared;
        }
    }

    void noDataIsANumberAsText() {
        QFETCH(const QString, written);
        QFETCH(const QString, declared);
        const DatasetInfo info = infoOf(tiffWith({wordPage({{noData, written.toStdString()}})}));
        QCOMPARE(info.declared.noData, declared.isEmpty() ? Texts{} : Texts{declared.toStdString()});
        QCOMPARE(info.notices.size(), declared.isEmpty() ? 1U : 0U);
    }

    void laterPagesTakeWhatTheyLack() {
        const std::vector pages{wordPage({{noData, "1"}}), wordPage({}), wordPage({{noData, "2"}}),
                                wordPage({{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}), flatPage(1, 1, 0)};
        std::uint64_t page = 0;
        for (const Texts& expected : {Texts{"1"}, {"1"}, {"2"}, {"2"}, {}}) {
            QCOMPARE(infoOf(tiffWith(pages, {.page = page++})).declared.noData, expected);
        }
    }

    void gdalScalesEachBand() {
        const Declared own = twoBandsWith(item(1, "scale", " 0.5 ") + item(1, "offset", "-3") + item(2, "scale", "9") +
                                          item(0, "unittype", "m") + item(1, "unittype", "m"))
                                 .declared;
        QVERIFY(own == (Declared{.scales = {{0, 1}, {-3, 0.5}}, .unit = "m"}));
        QCOMPARE(twoBandsWith(item(0, "scale", "2") + item(1, "scale", "2")).declared.scales, (Scales{{0, 2}}));
        QVERIFY(twoBandsWith(item(0, "scale", "1") + item(0, "offset", "0") + item(0, "unittype", "m")).declared ==
                Declared{});
        for (const std::string& damaged : {item(0, "scale", "x"), item(0, "scale", "2") + "<"}) {
            QVERIFY(twoBandsWith(damaged).declared == Declared{});
            QCOMPARE(twoBandsWith(damaged).notices.size(), 1U);
        }
    }

    void imageJCalibratesEveryPlane() {
        const std::string description =
            "ImageJ=1.54\nimages=4\nchannels=2\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\n";
        const std::vector pages{wordPage({{TIFFTAG_IMAGEDESCRIPTION, description}}), wordPage({}), wordPage({}),
                                wordPage({})};
        for (const std::uint64_t page : {0U, 1U}) {
            QVERIFY(infoOf(tiffWith(pages, {.page = page})).declared == (Declared{{}, {{-32768, 1}}, true}));
        }
    }

    void imageJHasSeveralFunctions() {
        const auto calibrated = [](const std::string& lines, Tags tags = {}) {
            tags.insert({TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\n" + lines});
            return infoOf(tiffWith({wordPage(tags)}));
        };
        QVERIFY(calibrated("cf=1\nc0=1\nc1=2\nc2=2.5E-1\nvunit=\\u00B5g").declared ==
                (Declared{{}, {{1, 2, 0.25}}, true, "µg"}));
        QCOMPARE(calibrated("cf=3\nc0=1\nc1=2\nc2=3\nc3=4\nc4=5\nc5=6").declared.scales, (Scales{{1, 2, 3, 4, 5}}));
        const Tags isSigned{{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}};
        QVERIFY(calibrated("cf=0\nc0=-32768\nc1=1", isSigned).declared == Declared{});
        QCOMPARE(calibrated("cf=1\nc0=0\nc1=0\nc2=1", isSigned).declared.scales, (Scales{{32768.0 * 32768, 65536, 1}}));
        QVERIFY(calibrated("cf=0\nc0=5\nc1=1\nvunit=K", {{TIFFTAG_BITSPERSAMPLE, 32}}).declared ==
                Declared{.unit = "K"});
        QVERIFY(calibrated("cf=20\nvunit=Gray Value").notices.empty());
        for (const char* other :
             {"cf=7\nc0=1\nc1=2\nc2=3\nc3=4\nvunit=K", "cf=21", "cf=0\nc0=1", "cf=0\nc0=-9\nc1=1\nzeroclip=true"}) {
            const DatasetInfo info = calibrated(other, {{TIFFTAG_BITSPERSAMPLE, 8}});
            QVERIFY(info.declared == Declared{});
            VERIFY_CONTAINS(joined(info.notices), "not applied");
        }
    }

    void aGelHoldsSquareRootsOrIsLinear() {
        const auto gel = [](int encoding, int divisor) {
            return Tags{{33445, encoding}, {33446, {TIFF_RATIONAL, 1, packed({1, divisor}, 4)}}, {33452, "Counts"}};
        };
        QVERIFY(infoOf(tiffWith({wordPage(gel(2, 4))})).declared == (Declared{{}, {{0, 0, 0.25}}, true, "Counts"}));
        QCOMPARE(infoOf(tiffWith({wordPage({}), flatPage(2, 2, 0, gel(128, 8))})).declared.scales,
                 (Scales{{0, 0.125}}));
        QCOMPARE(infoOf(tiffWith({wordPage(gel(128, 1))})).declared.scales, Scales{});
        VERIFY_CONTAINS(refusalOf(tiffWith({wordPage(gel(2, 0))})), "gel");
        QCOMPARE(formatSuggestedBy("blot.GEL"), formatSuggestedBy("blot.tif"));
    }

    void planesThatAreChannelsKeepTheirOwnScales() {
        const FileSource file =
            tiffWith({wordPage({{TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nchannels=2\n"}}),
                      wordPage({{metadata, "<GDALMetadata>" + item(0, "scale", "3") + "</GDALMetadata>"}})});
        QCOMPARE(infoOf(file).declared.scales, (Scales{{0, 1}, {0, 3}}));
    }

    void whatIsDeclaredOfIndexesIsNotOfColours() {
        FileSource file = tiffWith({flatPage(1, 1, 0,
                                             {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE},
                                              {noData, "0"},
                                              {TIFFTAG_COLORMAP, {TIFF_SHORT, 768, std::string(1536, '\0')}}})});
        QCOMPARE(infoOf(file).declared.noData, Texts{"0"});
        file.palette = PaletteUse::Color;
        QVERIFY(infoOf(file).declared == Declared{});
        QCOMPARE(infoOf(file).notices.size(), 1U);
    }

    void eachPictureHasTheMaskOfItsSize() {
        const auto bytes = [](const std::vector<std::uint8_t>& values) { return bytesFrom(values); };
        const std::vector pages{flatPage(3, 1, 1),
                                maskPage(3, '\xa0'),
                                flatPage(2, 1, 2, {{TIFFTAG_SUBFILETYPE, 1}}),
                                maskPage(2, '\x40', FILETYPE_MASK | FILETYPE_REDUCEDIMAGE),
                                flatPage(3, 1, 3),
                                flatPage(3, 1, 4),
                                TiffPage{3, 1, {packed({0, 255, 9}, 1)}, {{TIFFTAG_SUBFILETYPE, FILETYPE_MASK}}}};
        QCOMPARE(bytesOfMask(tiffWith(pages), 0), bytes({1, 0, 1}));
        QCOMPARE(bytesOfMask(tiffWith(pages), 2), bytes({0, 1}));
        QCOMPARE(bytesOfMask(tiffWith(pages), 4), bytes({1, 1, 1}));
        QCOMPARE(readAll(*allPagesOf(3, openContainer(allPagesWith(pages), {}).openMask, {}, {})),
                 bytes({1, 0, 1, 1, 1, 1, 0, 255, 9}));
        QVERIFY(!openContainer(tiffWith({pages[0], pages[2]}), {}).openMask);
    }

    void aMaskIsNoPageThatIsMissed() {
        const FileSource masked = tiffWith({flatPage(3, 1, 1), maskPage(3, '\xe0')});
        QCOMPARE(openSource(masked)->info().pages, 2U);
        QVERIFY(!noticesOf(masked).contains("Only page"));
        VERIFY_CONTAINS(noticesOf(masked), "mask");
        const FileSource misfit = tiffWith({flatPage(3, 1, 1), maskPage(6, '\0')});
        QVERIFY(!openContainer(misfit, {}).openMask);
        VERIFY_CONTAINS(noticesOf(misfit), "Its mask");
    }

    void aFileCutInAValueThatMattersIsRefused_data() {
        QTest::addColumn<QByteArray>("content");
        const auto add = [](const char* name, Tags tags) {
            QTest::newRow(name) << QByteArray::fromStdString(tiffContent({{1, 1, {"abcd"}, std::move(tags)}}));
        };
        add("colour map", {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE},
                           {TIFFTAG_COLORMAP, {TIFF_SHORT, 768, std::string(1536, 'x')}}});
        add("sample format",
            {{TIFFTAG_SAMPLESPERPIXEL, 3}, {TIFFTAG_SAMPLEFORMAT, {TIFF_SHORT, 3, packed({2, 2, 2}, 2)}}});
        add("extra samples",
            {{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_EXTRASAMPLES, {TIFF_SHORT, 3, packed({2, 0, 0}, 2)}}});
        add("no data", {{noData, "-99999"}});
        add("scales", {{metadata, "<GDALMetadata/>"}});
        add("calibration", {{TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\ncf=0\nc0=1\nc1=1000"}});
        add("gel", {{33445, 2}, {33446, {TIFF_RATIONAL, 1, packed({1, 4}, 4)}}});
    }

    void aFileCutInAValueThatMattersIsRefused() {
        QFETCH(const QByteArray, content);
        QCOMPARE(refusalOf(fileWith("a.tif", content.toStdString())), "");
        VERIFY_CONTAINS(refusalOf(fileWith("a.tif", content.chopped(3).toStdString())), "cut short");
    }

    void aFileCutInAnyOtherValueIsCounted() {
        for (const int tag : {TIFFTAG_ARTIST, TIFFTAG_IMAGEDESCRIPTION}) {
            const std::string content = tiffContent({flatPage(1, 1, 7, {{tag, "some words"}})});
            const FileSource file = fileWith("a.tif", content.substr(0, content.size() - 3));
            VERIFY_NUMBERS(file, 7);
            QCOMPARE(noticesOf(file).contains("cut short"), tag == TIFFTAG_IMAGEDESCRIPTION);
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tags, TagsTest)
#include "tags_test.moc"
