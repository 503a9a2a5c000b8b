// Camera raw, as DNG.
#include "tests/engine/formats/tiff_writer.h"
#include "tests/support/counting.h"
#include "tests/support/damage.h"

namespace warptally::tests {

class RawTest : public QObject {
    Q_OBJECT

    /// Blue is 400, the greens are 200 and 300, and red is 100 but for one saturated sample.
    static std::string dngOf(int width, int height) {
        std::string samples;
        for (int i = 0; i < width * height; ++i) {
            samples += packed({i == width + 1 ? 1000 : 400 - 100 * (i / width % 2 * 2 + i % width % 2)}, 2);
        }
        return tiffContent({{width,
                             height,
                             {samples},
                             {{TIFFTAG_SUBFILETYPE, 0},
                              {TIFFTAG_BITSPERSAMPLE, {TIFF_SHORT, 1, packed({16}, 2)}},
                              {TIFFTAG_COMPRESSION, 1},
                              {TIFFTAG_PHOTOMETRIC, 32803},
                              {TIFFTAG_MAKE, "Test"},
                              {TIFFTAG_MODEL, "Test"},
                              {TIFFTAG_SAMPLESPERPIXEL, 1},
                              {TIFFTAG_CFAREPEATPATTERNDIM, {TIFF_SHORT, 2, packed({2, 2}, 2)}},
                              {TIFFTAG_CFAPATTERN, {TIFF_BYTE, 4, packed({2, 1, 1, 0}, 1)}},
                              {TIFFTAG_DNGVERSION, {TIFF_BYTE, 4, packed({1, 4, 0, 0}, 1)}},
                              {TIFFTAG_BLACKLEVEL, 100},
                              {TIFFTAG_WHITELEVEL, 1000}}}});
    }

private slots:
    void theSensorsColoursAreChannels() {
        for (const char* const name : {"a.dng", "a.tif"}) {
            const Result result = analyzedCount({fileWith(name, dngOf(40, 30))});
            QCOMPARE(namesOf(result.source.channels),
                     (std::vector<std::string>{"red", "green", "blue", "second green"}));
            QCOMPARE((Numbers{meanOf(result, 0), meanOf(result, 1), meanOf(result, 2), meanOf(result, 3)}),
                     (Numbers{103, 200, 400, 300}));
            QCOMPARE(result.source.declared.blackLevels, Numbers(4, 100));
            QCOMPARE(findingOf(result, "white_level")->samples, 1U);
            QCOMPARE(findingOf(result, "black_level")->samples, 299U);
        }
        QCOMPARE(faultUnderDamage("a.dng", dngOf(40, 30), {8}), "");
    }

    void theAxisReachesBothLevels() {
        const Result result =
            analyzedCount({fileWith("a.dng", dngOf(40, 30), {.path = {}, .subset = {PixelRegion{5, 5, 2, 2}}})});
        QVERIFY(result.histogram.bins().low() <= 100 && result.histogram.bins().high() >= 1000);
        VERIFY_CONTAINS(findingOf(result, "headroom")->detail.c_str(), "33.3%");
    }

    void anOddSensorLosesNoSampleAndGainsNone() {
        const Result result = analyzedCount({fileWith("a.dng", dngOf(41, 31), {.path = {}, .keepsNoData = true})});
        QCOMPARE(result.histogram.samples(0), 20U * 15);
        QCOMPARE(result.histogram.samples(2), 21U * 16);
        QCOMPARE(meanOf(result, 1), 200.0);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(raw, RawTest)
#include "raw_test.moc"
