// What is left out, and of what shapes a mask may be. The conformance suite holds every method to the same.
#include "engine/report/count_json.h"
#include "engine/saved/result.h"
#include "tests/engine/formats/tiff_writer.h"
#include "tests/support/counting.h"

#include <cfloat>

namespace warptally::tests {

class LeavingTest : public QObject {
    Q_OBJECT

    static FileSource ignoring(FileSource file, const char* text) {
        file.subset.ignored.values.push_back(valueRangeSpelt(text).value());
        return file;
    }

private slots:
    void aValueIsTheNearestOfItsType_data() {
        QTest::addColumn<unsigned>("leftOut");
        QTest::newRow("0.1") << 1U;
        QTest::newRow("0.1:0.2") << 2U;
        QTest::newRow("-0") << 2U;
        QTest::newRow("-3.40282346638529e+38") << 1U;
        QTest::newRow("1e300") << 0U;
        QTest::newRow("inf") << 1U;
        QTest::newRow("-inf:0") << 3U;
        QTest::newRow("nan") << 1U;
    }

    void aValueIsTheNearestOfItsType() {
        const std::vector<float> values{0.1F, 0.2F, 0.0F, -0.0F, -FLT_MAX, INFINITY, NAN, 5};
        QTEST(
            unsigned(analyzedCount({ignoring(rawFileOf(values, SampleType::F32), QTest::currentDataTag())}).leftOut(0)),
            "leftOut");
    }

    void aScaledValueIsFoundAsItIsWritten() {
        const std::string scale = "<GDALMetadata><Item name='SCALE' sample='0' role='scale'>0.1</Item></GDALMetadata>";
        FileSource file = tiffWith({TiffPage{4, 1, {packed({1, 2, 3, 4}, 1)}, {{42112, scale}}}});
        file.values = ValueKind::Physical;
        QCOMPARE(analyzedCount({ignoring(file, "0.3")}).leftOut(0), 1U); // 3 × 0.1 is above 0.3.
        QCOMPARE(analyzedCount({ignoring(file, "0.1:0.3")}).leftOut(0), 3U);
    }

    void transparencyThatIsAbsentIsTold() {
        FileSource file = rawFileOf(std::vector<std::uint8_t>{0, 1}, SampleType::U8);
        file.subset.ignored.transparent = true;
        VERIFY_CONTAINS(QString::fromStdString(analyzedCount({file}).notices.at(0).text), "no alpha");
    }

    void largeIntegersAreToldApart() {
        const std::vector<std::uint64_t> values{~0ULL, ~0ULL - 1, ~0ULL, 7};
        const Result result = analyzedCount({ignoring(rawFileOf(values, SampleType::U64), "18446744073709551615")});
        QCOMPARE(result.leftOut(0), 2U);
        QCOMPARE(result.histogram.samples(0), 2U);
        QCOMPARE(result.summaries[0].max.value().index, 1U);
        QCOMPARE(analyzedCount({ignoring(rawFileOf(values, SampleType::U64), "6.5")}).leftOut(0), 0U);
    }

    void everythingMayBeLeftOut() {
        for (const SampleType type : {SampleType::U8, SampleType::U32, SampleType::F32}) {
            const Result result = analyzedCount({ignoring(rawFileOf(std::vector<std::uint32_t>(99), type), "0")});
            QVERIFY(result.histogram.samples(0) == 0 && result.leftOut(0) == result.source.pixels &&
                    !result.summaries[0].min);
        }
    }

    void aMaskFitsAPageOrAllInEitherOrder() {
        // Both masks keep [*, *, 2, 1], or of that only [1, 0, 2, 1].
        const auto mask = [](bool ofAll, bool fortran) {
            std::string kept(ofAll ? 120 : 20, '\0');
            kept.at(ofAll ? (fortran ? 1 + 2 * 6 + 24 : 60 + 11) : fortran ? 2 + 4 : 11) = 1;
            return fileWith("mask.npy", npy("|u1", ofAll ? "2, 3, 4, 5" : "4, 5", kept, fortran)).path;
        };
        for (int variant = 0; variant < 8; ++variant) {
            const bool ofAll = variant / 4 == 1;
            FileSource file = fileWith("a.npy", indexArray(variant % 2 == 1));
            file.mask = mask(ofAll, variant / 2 % 2 == 1);
            QCOMPARE(meanOf(analyzedCount({file})), ofAll ? 1021 : 621);
            file.subset.roi = {1, 1, 2, 2};
            QCOMPARE(meanOf(analyzedCount({file})), ofAll ? 1021 : 621);
            file.selection.page = 3;
            QCOMPARE(meanOf(analyzedCount({file})), 1021);
            file.selection.page = 4;
            QCOMPARE(analyzedCount({file}).leftOut(0), ofAll ? 4U : 3U);
        }
    }

    void aMaskOfAnotherShapeIsRefused() {
        FileSource file = fileWith("a.npy", indexArray(false));
        for (const char* const shape : {"5, 4", "3, 2, 4, 5", "20,", "120,"}) {
            file.mask = fileWith("mask.npy", npy("|u1", shape, std::string(120, '\1'))).path;
            QCOMPARE(failureOf(file).option, Option::Mask);
        }
        file.mask = fileWith("mask.png", "damaged").path;
        QVERIFY(failureOf(file).option == Option::Mask && failureOf(file).remedies.empty());
    }

    void transparentPixelsAreFoundAndLeftOut_data() {
        QTest::addColumn<bool>("keyed");
        QTest::newRow("alpha") << false;
        QTest::newRow("a colour key") << true;
    }

    void transparentPixelsAreFoundAndLeftOut() {
        QFETCH(const bool, keyed);
        PngPicture picture{20, 20, 8, keyed ? 2 : 6, {}};
        picture.colorKey = keyed ? std::optional<std::uint16_t>(0) : std::nullopt;
        for (unsigned pixel = 0; pixel < 400; ++pixel) {
            picture.samples.insert(picture.samples.end(), keyed ? 3 : 4, pixel < 300 ? 0 : pixel - 200);
        }
        FileSource file = fileWith("a.png", "");
        writePng(file.path, picture);
        const Result all = analyzedCount({file});
        QVERIFY(findingOf(all, "pile_bottom") == nullptr && findingOf(all, "at_bottom") == nullptr);
        QCOMPARE(findingOf(all, "transparent")->samples, 300U);
        file.subset.ignored.transparent = true;
        for (const bool luma : {false, true}) {
            file.subset.luma = luma;
            const Result visible = analyzedCount({file});
            QVERIFY(meanOf(visible) == 149.5 && visible.leftOut(0) == 300 &&
                    findingOf(visible, "transparent") == nullptr);
        }
    }

    void thePreviewAndMatchesPassOverIt() {
        FileSource file = rawFileOf(std::vector<std::uint8_t>{0, 0, 5, 0}, SampleType::U8, 2);
        file.mask = fileWith("mask.pgm", "P2 2 2 1 0 1 1 0").path;
        LocalEngine engine(FallbackPolicy::Strict, leaveCardAlone);
        const Result result = engine.count({file}, {});
        QCOMPARE(engine.thumbnail({result.whole, {0, {0, 0, 2, 2}}, {0}}, {}).leftOut,
                 (std::vector<std::uint8_t>{1, 0, 0, 1}));
        const ValueSelection zeros{"", SampleType::U8, {0}, {{0, 0}}};
        QVERIFY(engine.find({result.whole, {}, {}, {}, zeros}, {}).first == (std::vector<Place>{{0, 1, 0}}));
        QCOMPARE(engine.find({result.whole, {}, {}, {}, {"", SampleType::U8, {0}, {}, true}}, {}).pixels, 2U);
    }

    void itSurvivesAMerge() {
        const auto saved = [](const char* name, const std::vector<std::uint8_t>& values) {
            return fileWith(name, countJson(analyzedCount({ignoring(rawFileOf(values, SampleType::U8), "9")}), {0}))
                .path;
        };
        const Result merged = mergeResults({saved("a.json", {9, 9, 2}), saved("b.json", {9, 4})});
        QVERIFY(merged.leftOut(0) == 3 && merged.histogram.samples(0) == 2 && meanOf(merged) == 3);
        QCOMPARE(merged.summaries[0].max.value().index, 4U);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(leaving, LeavingTest)
#include "leaving_test.moc"
