// The second questions about one file: pairs, a threshold, the commonest values, and the bytes at an offset.
#include "app/views/explore/data_view.h"
#include "tests/app/window/workbench.h"
#include "tests/engine/formats/tiff_writer.h"

#include <QPlainTextEdit>

namespace warptally::tests {

class QuestionsTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    void doTheseTwoStainsGoTogether() {
        DrivenWindow driven;
        const std::vector<std::uint8_t> pairs{10, 10, 10, 10, 10, 200, 200, 200, 200, 200, 200, 200};
        writeTiff(m_folder.path("stains.tif"), {{3, 2, SampleType::U8, 2, bytesFrom(pairs)}});
        QVERIFY(driven.openAndSettle(m_folder.path("stains.tif")));
        driven.clickTab("Joint");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Coefficients", "Pearson"), QStringList{"0.707"});
        QCOMPARE(driven.values("Coefficients", "Manders, X"), QStringList{"0.968"}); // 610 of 630
        QCOMPARE(driven.values("Coefficients", "Manders, Y"), QStringList{"0.732"}); // 600 of 820
        dragOnJoint(driven, {0, 0.6}, {0.2, 1});
        QCOMPARE(driven.items("Places"), QStringList{"x 2, y 0"});
        QCOMPARE(driven.inspection().marks()->cells, (std::vector<std::uint8_t>{0, 0, 1, 0, 0, 0}));
        driven.type("X present above", "0");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Coefficients", "Manders, Y"), QStringList{"1.000"});
        QVERIFY(jointCommandAgrees(driven));
    }

    void columnsFilesAndNeighboursPair() {
        DrivenWindow driven;
        QVERIFY(
            driven.openAndSettle(fileWith("pairs.csv", "a,b,c\n0.5,1,9\n1.5,0,8\n2.5,3,7\n3.5,2,6\n4.5,4,5\n").path));
        driven.trigger("Joint Histogram");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Coefficients", "Pearson"), QStringList{"0.800"});
        driven.pick("X", "c");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Coefficients", "Pearson"), QStringList{"-0.800"});
        QVERIFY(jointCommandAgrees(driven));

        QVERIFY(driven.openAndSettle(fileWith("abab.bin", "ABABAC").path));
        QCOMPARE(driven.values("Coefficients", "Pairs"), QStringList{"5"});
        dragOnJoint(driven, {60 / 256.0, 50 / 256.0}, {70 / 256.0, 65.5 / 256});
        QCOMPARE(driven.items("Places"), (QStringList{"offset 0x1", "offset 0x3"}));
        driven.trigger("Pin This Histogram");
        QVERIFY(driven.openAndSettle(fileWith("other.bin", "abababa").path));
        driven.trigger("Joint Histogram");
        QVERIFY(driven.settle());
        QVERIFY(!driven.find<HeatMapChart>("Joint histogram")->map()); // Six samples do not pair with seven.
        QVERIFY(driven.openAndSettle(fileWith("lower.bin", "ababac").path));
        QCOMPARE(driven.values("Coefficients", "Pearson"), QStringList{"1.000"});
        QVERIFY(jointCommandAgrees(driven));
    }

    void whereDoICut() {
        const Folder folder;
        writePng(folder.path("1.png"), {3, 2, 8, 0, {10, 10, 20, 80, 90, 90}});
        writePng(folder.path("2.png"), {3, 2, 8, 0, {10, 200, 40, 210, 60, 70}});
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.path("")));
        driven.clickTab("Threshold");
        driven.pick("Cut at", "Otsu");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Threshold", "Above"), QStringList{"3 · 50.0%"});
        QCOMPARE(driven.values("Threshold", "Mean at or below"), QStringList{"13.33"});
        QCOMPARE(driven.chart()->cuts().at(0).label, "Otsu: 20");
        driven.click("Show");
        driven.clickRow("2.png");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Selected"), "Above 70");
        QCOMPARE(driven.values("Threshold", "Value"), QStringList{"70"});
        DrivenWindow::drag(driven.chart()->viewport(), driven.barAt(71), driven.barAt(51));
        QVERIFY(driven.settle());
        QCOMPARE(driven.inspection().matches()->pixels, 4U);
        QVERIFY(std::abs(driven.values("Threshold", "Value").at(0).toInt() - 50) <= 1);
        driven.type("Cut at", "50%");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Threshold", "Value"), QStringList{"60"});
        VERIFY_CONTAINS(shell(copiedCommand(driven)), "Threshold 60: 3 at or below");

        driven.chooseFile("Threshold as a Mask…", m_folder.path("mask.tif"));
        VERIFY_CONTAINS(driven.text("Message"), ".png or .npy");
        exported(driven, "Threshold as a Mask…", "mask.png");
        VERIFY_NUMBERS(FileSource{m_folder.path("mask.png")}, 0, 255, 0, 255, 0, 255);
        driven.click("Count only these");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"160"});
        QCOMPARE(driven.values("Threshold", "Value"), QStringList{"60"});
    }

    void theMaskOfAnArrayHasItsShape_data() {
        QTest::addColumn<bool>("fortran");
        QTest::newRow("C") << false;
        QTest::newRow("Fortran") << true;
    }

    void theMaskOfAnArrayHasItsShape() {
        QFETCH(const bool, fortran);
        DrivenWindow driven;
        const std::string path = fileWith("cube.npy", indexArray(fortran)).path;
        QVERIFY(driven.openAndSettle(path));
        driven.trigger("Threshold");
        driven.type("Cut at", "1,230");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(exported(driven, "Threshold as a Mask…", "mask.npy"), "(2,3,4,5,)");
        VERIFY_CONTAINS(shell(cli() + " count --mask mask.npy " + qt(path)), "4 samples from 1,231 to 1,234");
    }

    void aTensorIsClippedOnBothSides() {
        DrivenWindow driven;
        driven.document.open(fileWith("w.npy", npy("<i4", "4,", packed({-20, -14, 3, 14}, 4))));
        QVERIFY(driven.settle());
        driven.trigger("Threshold");
        driven.type("Cut at", "75%");
        driven.click("± Clip");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Threshold", "Value"), QStringList{"±14"});
        QCOMPARE(driven.values("Threshold", "Clipped"), QStringList{"1 · 25.0%"});
        // In steps of 2, the errors are 6, 0, 1 and 0. The signal's squares sum to 801.
        QCOMPARE(driven.values("Threshold", "RMS error, 4 bits"), QStringList{"3.04 · 13.4 dB"});
        driven.click("Show");
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("Places"), QStringList{"sample 0"});
        driven.click("Count only these");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"-20"});

        driven.document.open(fileWith("ends.npy", npy("|i1", "3,", packed({-128, 5, 127}, 1))));
        QVERIFY(driven.settle());
        driven.type("Cut at", "127");
        QVERIFY(driven.settle());
        driven.click("Count only these");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"-128"});
    }

    void whichValuesAreCommonest() {
        constexpr std::int64_t large = (std::int64_t{1} << 60) + 1;
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(
            fileWith("tokens.npy", npy("<i8", "6,", packed({7, large, large - 1, large, 7, large}, 8))).path));
        driven.clickTab("Top values");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Top values", "Different values").front(), "3");
        QCOMPARE(driven.values("Top values", "1,152,921,504,606,846,977"), (QStringList{"3", "50.0%"}));
        auto* const table = driven.find<FactTable>("Top values");
        QTest::mouseClick(table, Qt::LeftButton, {}, table->rectOf("7", 0).center());
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("Places"), (QStringList{"sample 0", "sample 4"}));
    }

    void whatIsAtThisOffset() {
        const std::string content = std::string(0x120, '\0') + "Linux version 6." + std::string(0x100, '\xff');
        DrivenWindow driven;
        driven.document.open(
            fileWith("dump.bin", content, {{}, {.type = SampleType::U32, .bigEndian = true, .offset = 4}}));
        QVERIFY(driven.settle());
        driven.clickTab("Bytes");
        driven.type("Bytes at", "0x122");
        QVERIFY(driven.settle());
        const QString line = driven.find<QPlainTextEdit>("Bytes")->toPlainText().section('\n', 0, 0);
        QVERIFY2(line.startsWith("0120  4C 69 6E 75 78 20 76 65 ") && line.contains(" Linux ve"), qPrintable(line));
        driven.type("Bytes at", "0x230");
        VERIFY_CONTAINS(driven.text("Message"), "from 0x4 to 0x230");
        driven.type("Region", "0x120 to 0x12C");
        QVERIFY(driven.settle());
        QCOMPARE(exported(driven, "Region's Bytes…", "part.bin"), "Linux versio");
    }

    void channelsTakeTheColoursOfTheirFile_data() {
        QTest::addColumn<bool>("isOme");
        QTest::newRow("OME") << true;
        QTest::newRow("ImageJ") << false;
    }

    void channelsTakeTheColoursOfTheirFile() {
        QFETCH(const bool, isOme);
        Tags tags{{TIFFTAG_IMAGEDESCRIPTION,
                   R"(<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="2"><Channel Name="a" )"
                   R"(Color="-16711681"/><Channel Name="b" Color="16711935"/></Pixels></Image></OME>)"}};
        if (!isOme) {
            const auto table = [](char red, char green, char blue) {
                return std::string(256, red) + std::string(256, green) + std::string(256, blue);
            };
            const std::string data =
                "JIJIofni" + packed({1}, 4) + "stul" + packed({2}, 4) + "text" + table(-1, 0, -1) + table(0, -1, 0);
            tags = {{TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=2\nchannels=2\n"},
                    {50838, {TIFF_LONG, 4, packed({20, 4, 768, 768}, 4)}},
                    {50839, {TIFF_BYTE, std::ssize(data), data}}};
        }
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(
            fileWith("colors.tif", tiffContent({{2, 1, {packed({255, 0}, 1)}, tags}, {2, 1, {packed({0, 255}, 1)}}}))
                .path));
        const QImage& composite = driven.find<DataView>("Preview")->image();
        QCOMPARE(composite.pixelColor(0, 0), QColor(Qt::magenta));
        QCOMPARE(composite.pixelColor(1, 0), QColor(Qt::green));
        QCOMPARE(driven.chart()->traces().at(0).swatch.color.hue(), 300);
    }

    void aPhotographIsShownTheWayUpThatItSays() {
        Bytes rgb(std::size_t{3} * 32 * 16);
        std::fill_n(rgb.begin(), 3 * 32 * 8, std::byte{255}); // As stored, the top half is white.
        writeJpeg(m_folder.path("plain.jpg"), 32, 16, rgb);
        const std::string exif =
            "Exif" + packed({0}, 2) + "MM" + packed({42, 0, 8, 1, 274, 3, 0, 1, 6, 0, 0, 0}, 2, true);
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(
            fileWith("turned.jpg", textOf(m_folder.path("plain.jpg"))
                                       .insert(2, "\xff\xe1" + packed({std::ssize(exif) + 2}, 2, true) + exif))
                .path));
        auto* const view = driven.find<DataView>("Preview");
        const QPoint middle = view->rect().center();
        const QImage shown = view->grab().toImage().scaled(view->size());
        QVERIFY(qGray(shown.pixel(middle + QPoint(20, 0))) > 200 && qGray(shown.pixel(middle - QPoint(20, 0))) < 50);
        DrivenWindow::drag(view, middle + QPoint(2, -2), {view->width(), 0});
        QVERIFY(driven.settle());
        QVERIFY((driven.document.result()->subset().roi == PixelRegion{0, 0, 16, 8}));
    }

private:
    static void dragOnJoint(DrivenWindow& driven, const QPointF& from, const QPointF& to) {
        auto* const chart = driven.find<HeatMapChart>("Joint histogram");
        DrivenWindow::drag(chart->viewport(), chart->pointAt(from.x(), from.y()).toPoint(),
                           chart->pointAt(to.x(), to.y()).toPoint());
        QVERIFY(driven.settle());
    }

    bool jointCommandAgrees(DrivenWindow& driven) const {
        const QString csv = exported(driven, "Counts as CSV…", "joint.csv");
        return csv.startsWith("x_low") && shell(copiedCommand(driven) + " --format csv") == csv;
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(questions, QuestionsTest)
#include "questions_test.moc"
