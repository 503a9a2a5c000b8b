// Leaving samples out in the window, and what it says of all that the bars do not show.
#include "app/charts/figure.h"
#include "app/views/explore/data_view.h"
#include "tests/app/window/workbench.h"
#include "tests/support/counting.h"

namespace warptally::tests {

class OmissionsTest : public QObject, Workbench {
    Q_OBJECT

    /// 20 × 20: the first five rows are -9999, and the others 100 to 399.
    static FileSource elevations() {
        std::vector<float> samples(400);
        std::ranges::generate(samples, [i = 0]() mutable { return static_cast<float>(i++ < 100 ? -9999 : i - 1); });
        return rawFileOf(samples, SampleType::F32, 20);
    }

private slots:
    void aFindingLeavesItsValueOutInOneClick() {
        DrivenWindow driven;
        driven.document.open(elevations());
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("List of findings").front(), "-9,999 may mean no data");
        auto* const list = driven.find<QListWidget>("List of findings");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(list->item(0)).bottomLeft() + QPoint(40, -9));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"249.5"});
        QCOMPARE(driven.find<Select>("Leave out")->currentText(), "-9999");
        QCOMPARE(driven.text("Caveat"), "100 samples left out, or 25.0%");
        const QImage& preview = driven.find<DataView>("Preview")->image();
        QVERIFY(qAlpha(preview.pixel(3, 4)) == 0 && qAlpha(preview.pixel(3, 5)) == 255 &&
                qGray(preview.pixel(0, 5)) == 0);
        VERIFY_CONTAINS(figureFile(*driven.chart(), {}, FigureFormat::Svg), "100 samples left out");
        const QString command = copiedCommand(driven);
        VERIFY_CONTAINS(command, "--ignore=-9999 --bins auto");
        VERIFY_CONTAINS(shell(command), "300 samples from 100 to 399");

        driven.type("Leave out", "0,255");
        QVERIFY(driven.settle());
        QCOMPARE(driven.find<Select>("Leave out")->currentText(), "0, 255");
        driven.type("Leave out", "128,255");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "may be part of one number, or stand between two");
        QCOMPARE(driven.document.result()->subset().ignored.values.size(), 2U);
        driven.type("Leave out", "-9999, 100 to 199");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Minimum"), QStringList{"200"});
        QTest::mouseClick(driven.chart()->viewport(), Qt::LeftButton, Qt::ControlModifier, driven.barAt(200));
        QVERIFY(driven.settle());
        QVERIFY(driven.document.result()->summaries[0].min.value().value > 200);
        driven.pick("Leave out", "Nothing");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Caveat"), "");
    }

    void aSelectionNamesItsChannelAndCanBeLeftOut() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(photo("a.png", 0)));
        QTest::mouseClick(driven.chart()->viewport(), Qt::LeftButton, {}, driven.barAt(3.5));
        driven.click("R");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Selected"), "Value 3 in red, green or blue");
        QTest::mouseClick(driven.chart()->viewport(), Qt::LeftButton, {}, driven.barAt(255.5));
        driven.click("G");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Selected"), "Value 255 in red");
        driven.click("R");
        driven.trigger("Leave Out Selected Values");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"136"});
    }

    void aMaskIsPickedAndRemoved() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(fileWith("a.pgm", "P2 3 1 9 1 2 6").path));
        driven.pick("Leave out", "Outside a mask");
        emit driven.window.findChild<QFileDialog*>()->fileSelected(qt(fileWith("mask.pgm", "P2 3 1 1 0 1 1").path));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"4"});
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--mask ");
        driven.pick("Leave out", "Nothing");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"3"});
    }

    void binsThatCombAreMarked() {
        DrivenWindow driven;
        driven.document.open(elevations());
        QVERIFY(driven.settle());
        driven.type("Leave out", "-9999");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Status"), " of them left out");
        driven.type("Bins", "256");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Caveat"), "comb");
        QCOMPARE(driven.text("Message"), ""); // A strip would move the controls with each change of the bins.
        driven.pick("Bins", "Automatic");
        QVERIFY(driven.settle());
        QVERIFY(!driven.text("Caveat").contains("comb"));
        QCOMPARE(std::ranges::max(driven.document.result()->histogram.counts(0)), 2U);
    }

    void theModeOfFloatsIsExactWhereItIsKnown() {
        std::vector<float> samples(20'000);
        std::ranges::generate(samples,
                              [i = 0]() mutable { return ++i % 2 == 0 ? 0 : std::sqrt(static_cast<float>(i)) - 50; });
        DrivenWindow driven;
        driven.document.open(rawFileOf(samples, SampleType::F32));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mode"), QStringList{"0"});
    }

    void aPinOutsideTheBinsIsToldInTheFigureToo() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(fileWith("a.pgm", "P2 2 1 99 1 2").path));
        driven.type("Range", "0 to 8");
        driven.chooseFile("Pin a File…", fileWith("b.pgm", "P2 2 1 99 50 60").path);
        QVERIFY(driven.settle());
        QVERIFY(driven.text("About the pins").startsWith("In b.pgm, 100% of the samples are outside"));
        VERIFY_CONTAINS(figureFile(*driven.chart(), {}, FigureFormat::Svg),
                        "In b.pgm, 100% of the samples are outside");
    }

    void aLineOfATableIsPickedAsItsHeader() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(fileWith("t.csv", "n,depth\n1,10\n2,30\n3,80\n4,70\n").path));
        QCOMPARE(driven.document.result()->source.entry, "depth");
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--column depth");
        driven.click("Show the lines…");
        QTRY_COMPARE(driven.items("First lines").size(), 5);
        VERIFY_CONTAINS(driven.items("First lines").front(), "header  n,depth");
        driven.clickItem("First lines", 3);
        driven.click("Data ends here");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"40"});
        driven.clickItem("First lines", 1);
        driven.click("Use as header");
        QVERIFY(driven.settle());
        QCOMPARE(driven.document.result()->source.pixels, 2U);
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--header 2 --lines :4");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(omissions, OmissionsTest)
#include "omissions_test.moc"
