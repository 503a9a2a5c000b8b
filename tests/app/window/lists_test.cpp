// Many files, pages or columns at once: their list, their overview, and pins to compare them.
#include "tests/app/window/workbench.h"

namespace warptally::tests {

class ListsTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    /// Well n has the values 1000 - 10 n to 1099 - 10 n, four times each. In well 4 the last 40 are 4,095.
    void initTestCase() {
        for (int well = 1; well <= 12; ++well) {
            std::vector<std::uint16_t> samples(400);
            for (int i = 0; i < 400; ++i) {
                samples[i] = static_cast<std::uint16_t>(well == 4 && i >= 360 ? 4095 : 1000 - 10 * well + i % 100);
            }
            writeTiff(m_plate.path("well-" + std::to_string(well) + ".tif"),
                      {{20, 20, SampleType::U16, 1, bytesFrom(samples)}});
        }
    }

    void whichOfMyImagesIsSaturated() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(m_plate.path("")));
        QCOMPARE(driven.text("Name"), "well-1.tif");
        QCOMPARE(driven.listed().mid(8, 2), (QStringList{"well-9.tif", "well-10.tif"}));
        QCOMPARE(driven.listed(RowModel::Figure).back(), "929.5");
        QCOMPARE(driven.items("List of findings").front(), "Warnings in 1 other file");
        driven.sortRows(RowModel::Picture);
        driven.clickRow(driven.listed().front());
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Name"), "well-4.tif");
        QCOMPARE(driven.items("List of findings").front(), "Saturated at 4,095");

        QTest::keyClicks(driven.find<QLineEdit>("Filter"), "L-1");
        QCOMPARE(driven.text("Listed so far"), "4 of 12");
        const QStringList lines = exported(driven, "List as CSV…", "wells.csv").split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 5);
        VERIFY_CONTAINS(lines.back(), "well-12.tif,u16,20×20,gray,400,0,0,880,979,929.5,");
        driven.chooseFile("List as CSV…", m_plate.path("well-7.tif"));
        QVERIFY(driven.settle() && driven.document.failure());

        driven.click("All together");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"4,800"});
        QCOMPARE(driven.values("Statistics", "Minimum"), QStringList{"880"});
        driven.click("All together");
        driven.trigger("Next in Folder");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Name"), "well-5.tif");
        QVERIFY(driven.openAndSettle(photo("alone.png", 0)));
        QVERIFY(!driven.find<QFrame>("List")->isVisible());
    }

    void doesTheSignalBleach() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(m_plate.path("")));
        driven.clickTab("All files");
        driven.pick("Figure listed", "Minimum");
        QVERIFY(driven.settle());
        auto* const chart = driven.find<HeatMapChart>("Overview");
        const HeatMap map = *chart->map();
        QCOMPARE(map.columns, 12);
        for (int column = 0; column < 12; ++column) {
            QCOMPARE(qRound(static_cast<double>(map.y.scale.valueAt(map.layers.at(0).trend.at(column).y()))),
                     990 - 10 * column);
            QCOMPARE(map.layers[0].shades.at((column + 1) * map.rows - 1) != 0, column == 3);
        }
        QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, chart->pointAt(6.5 / 12, 0.5).toPoint());
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Name"), "well-7.tif");

        driven.type("Region", "0, 0, 3, 1"); // The rows are counted in it too.
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Scope of the list"), "Counted only in the region");
        driven.pick("Figure listed", "Maximum");
        QCOMPARE(driven.listed(RowModel::Figure).at(3), "962");
        QVERIFY(driven.settle());
        QCOMPARE(shell(copiedCommand(driven) + " --format csv"), exported(driven, "Counts as CSV…", "overview.csv"));
        VERIFY_CONTAINS(exported(driven, "Chart as SVG…", "overview.svg"), "Line: the maximum");
    }

    void aFileThatCannotBeReadIsMarkedAndPassed() {
        const Folder folder;
        folder.write("a.png", randomBytes(9));
        writePng(folder.path("b.png"), {2, 1, 8, 0, {1, 3}});
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.path("")));
        QCOMPARE(driven.text("Name"), "b.png");
        QCOMPARE(driven.listed(RowModel::Figure), (QStringList{"–", "2"}));
        driven.clickRow("a.png");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "a.png");
        QCOMPARE(driven.find<QTableView>("Rows")->currentIndex().data().toString(), "b.png");
    }

    void howDoesThisDifferFromThat() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(m_plate.path("")));
        for (const char* const name : {"well-2.tif", "well-3.tif", "well-5.tif", "well-6.tif", "well-12.tif"}) {
            driven.click("Pin");
            driven.clickRow(name);
            QVERIFY(driven.settle());
        }
        QCOMPARE(driven.values("Statistics", "Minimum"), (QStringList{"880", "990", "980", "970", "950", "940"}));
        QCOMPARE(driven.values("Samples", "In the bins"), QStringList(6, "400"));
        QSet<QRgb> colors;
        for (const ChartTrace& trace : driven.chart()->traces()) {
            colors += trace.swatch.color.rgb();
        }
        QCOMPARE(colors.size(), 6);
        driven.click("Pin");
        VERIFY_CONTAINS(driven.text("Message"), "at most 6");

        driven.trigger("Remove Pins");
        QVERIFY(driven.settle());
        QCOMPARE(driven.document.result()->histogram.bins().high(), 980.0);
        driven.click("Pin");
        driven.type("Region", "0, 0, 20, 1");
        QVERIFY(driven.settle());
        driven.click("Shares");
        QCOMPARE(driven.chart()->barLayout().bars.front().heights, (std::vector<double>{5, 1}));
        VERIFY_CONTAINS(exported(driven, "Counts as CSV…", "both.csv"), "gray,gray of well-12.tif\n0,880,881,1,4\n");
    }

    void eightBitsAgainstSixteen() {
        writePng(m_folder.path("8.png"), {3, 1, 8, 0, {0, 128, 255}});
        writePng(m_folder.path("16.png"), {3, 1, 16, 0, {257, 128 * 257, 128 * 257}});
        DrivenWindow driven;
        for (const bool shallowFirst : {true, false}) {
            QVERIFY(driven.openAndSettle(m_folder.path(shallowFirst ? "8.png" : "16.png")));
            driven.trigger("Remove Pins");
            driven.click("Pin");
            QVERIFY(driven.openAndSettle(m_folder.path(shallowFirst ? "16.png" : "8.png")));
            const std::vector<Bar>& bars = driven.chart()->barLayout().bars;
            QCOMPARE(bars.size(), 256U);
            QCOMPARE(bars[128].heights, (shallowFirst ? std::vector<double>{2, 1} : std::vector<double>{1, 2}));
            QVERIFY(driven.chart()->captions().x.startsWith("Share of full scale"));
        }
        driven.click("Full scale");
        QVERIFY(driven.settle());
        QVERIFY(driven.chart()->captions().x.startsWith("Value"));
        QCOMPARE(driven.values("Samples", "In the bins"), QStringList(2, "3"));
        QVERIFY(driven.document.result()->histogram.bins().high() > 128 * 257);
    }

private:
    Folder m_plate;
};

} // namespace warptally::tests

WARPTALLY_SUITE(lists, ListsTest)
#include "lists_test.moc"
