// Arrays as channels and pages. Each sample spells its own index, so the expected values need no second reader.
#include "engine/dataset/array_view.h"
#include "engine/report/count_json.h"
#include "engine/report/descriptions.h"
#include "engine/run/local_engine.h"
#include "tests/support/opening.h"

#include <zip.h>

namespace warptally::tests {

class AxesTest : public QObject {
    Q_OBJECT

    static FileSource zipped(const std::string& array, const Selection& selection) {
        FileSource file = fileWith("a.npz", "", {.path = {}, .selection = selection});
        zip_t* const zip = zip_open(file.path.c_str(), ZIP_TRUNCATE, nullptr);
        zip_file_add(zip, "a.npy", zip_source_buffer(zip, array.data(), array.size(), 0), 0);
        zip_close(zip);
        return file;
    }

    static FileSource selected(const Selection& selection, const Subset& subset = {}) {
        QFETCH_GLOBAL(const bool, fortran);
        QFETCH_GLOBAL(const bool, packed);
        FileSource file = packed ? zipped(indexArray(fortran), selection)
                                 : fileWith("a.npy", indexArray(fortran), {.path = {}, .selection = selection});
        file.subset = subset;
        return file;
    }

    /// The place that the program would show for each pixel, against the one that its value spells.
    static QString misplaced(const FileSource& file) {
        const std::shared_ptr<Dataset> whole = openSource(withSubset(file, {}));
        const Numbers numbers = numbersOf(file);
        const unsigned channels = whole->info().channelCount();
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            QString shown = describePlace(whole->info(), placeOf(whole->info(), file.subset, i / channels)).c_str();
            shown.replace(':', QString::number(i % channels)).remove(", ");
            if (shown != QString::asprintf("[%04.0f]", numbers[i])) {
                return QString("%1 is shown at %2").arg(numbers[i]).arg(shown);
            }
        }
        return {};
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("fortran");
        QTest::addColumn<bool>("packed");
        QTest::newRow("C") << false << false;
        QTest::newRow("Fortran") << true << false;
        QTest::newRow("C, zipped") << false << true;
        QTest::newRow("Fortran, zipped") << true << true;
    }

    void everySampleIsWhereItIsSaidToBe() {
        for (const std::optional<std::int64_t> axis : {std::optional<std::int64_t>(), {0}, {1}, {2}, {-1}}) {
            QCOMPARE(numbersOf(selected({.channelAxis = axis})).size(), 2U * 3 * 4 * 5);
            QCOMPARE(misplaced(selected({.channelAxis = axis})), "");
            QCOMPARE(misplaced(selected({.channelAxis = axis, .page = 1})), "");
            QCOMPARE(misplaced(selected({.channelAxis = axis}, {PixelRegion{1, 1, 2, 2}})), "");
            QVERIFY(readsInAnyOrder(selected({.channelAxis = axis})));
        }
    }

    void aPageIsAPlaneOfTheLastTwoAxes() {
        VERIFY_NUMBERS(selected({.page = 4}, {PixelRegion{3, 1, 2, 2}}), 1113, 1114, 1123, 1124);
        VERIFY_NUMBERS(selected({.channelAxis = 1, .page = 1}, {PixelRegion{4, 3, 1, 1}}), 1034, 1134, 1234);
        QCOMPARE(failureOf(selected({.page = 6})).option, Option::Page);
        QCOMPARE(failureOf(selected({.channelAxis = 4})).option, Option::ChannelAxis);
        QCOMPARE(failureOf(selected({.channelAxis = -5})).option, Option::ChannelAxis);
    }

    void thePreviewOfTheWholeShowsAnyPage() {
        LocalEngine engine(FallbackPolicy::Strict);
        const Result result = engine.count({selected({})}, {});
        QCOMPARE(engine.thumbnail({result.whole, {5, {2, 3, 2, 1}}, {0}}, {}).samples,
                 (std::vector<float>{1232, 1233}));
        const ValueSelection one{"", SampleType::U16, {0}, {keysOf(SampleType::U16, 1021)}};
        const Matches matches = engine.find({result.whole, {}, {}, {}, one}, {});
        QCOMPARE(describePlace(result.source, matches.first.at(0)), "[1, 0, 2, 1]");
        QCOMPARE(matches.byPage.begin()->first, 3U);
        QCOMPARE(engine.mark({result.whole, {3, {0, 2, 3, 1}}, {}, {}, one}, {}).cells,
                 (std::vector<std::uint8_t>{0, 1, 0}));
    }

    void aWholeArrayIsOneRowInJson() {
        const std::string json = countJson(Session(FallbackPolicy::Strict).count({selected({})}), {0});
        VERIFY_CONTAINS(json.c_str(), R"("width":null,"height":null,"pages":1,"page":0,"shape":[2,3,4,5])");
        QFETCH_GLOBAL(const bool, fortran);
        QCOMPARE(numbersOf(selected({.asOneRow = true}, {PixelRegion{1, 0, 1, 1}})), Numbers{fortran ? 1000.0 : 1.0});
    }

    void aLengthThatTwoAxesHaveIsNoticed() {
        const FileSource file = fileWith("a", npy("|u1", "2, 3, 2", std::string(12, 'x')), {{}, {.channels = 2}});
        const std::vector<Remedy> first{{Option::ChannelAxis, "0"}};
        QVERIFY(openSource(file)->info().notices.at(0).remedies == first);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(axes, AxesTest)
#include "axes_test.moc"
