// The questions that people ask of their data, each answered on the real window.
#include "app/views/explore/data_view.h"
#include "tests/app/window/workbench.h"
#include "tests/support/opening.h"

#include <QHeaderView>
#include <QSlider>
#include <QTableView>

namespace warptally::tests {

class JobsTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    void isThisStackTwelveBitsAndWhereIsItSaturated() {
        std::vector<TiffPicture> pages;
        for (unsigned page = 0; page < 5; ++page) {
            std::vector<std::uint16_t> samples(64 * 48);
            std::iota(samples.begin(), samples.end(), 100);
            std::fill_n(&samples[10 * 64 + 20], page == 2 ? 30 : page == 3 ? 10 : 0, 4095);
            pages.push_back({64, 48, SampleType::U16, 1, bytesFrom(samples)});
        }
        writeTiff(m_folder.path("stack.tif"), pages);
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(m_folder.path("stack.tif")));
        QCOMPARE(driven.items("List of findings"),
                 (QStringList{"Warnings in 2 other pages", "12 of 16 bits are in use", "4 other pages not counted"}));
        driven.clickItem("List of findings", 2);
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("List of findings").front(), "Saturated at 4,095");
        QCOMPARE(driven.inspection().analysis()->findings[0].detail, "40 pixels, or 0.26%. On pages 2–3.");

        driven.clickItem("List of findings", 0);
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("Places"), (QStringList{"page 2: 30 pixels", "page 3: 10 pixels"}));
        QCOMPARE(driven.find<QSlider>("Page shown")->value(), 2);
        QCOMPARE(litCells(driven), 30);
        const auto* const preview = driven.find<DataView>("Preview");
        QCOMPARE(driven.find<DataView>("Preview")->grab().toImage().pixelColor(pointOf(preview, 30, 10) *
                                                                               preview->devicePixelRatioF()),
                 theme().mark);

        driven.click("All pages");
        QVERIFY(driven.settle());
        driven.trigger("Next Page");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Matches"), "10 pixels, or 0.33%:");
        driven.trigger("Next Match");
        QCOMPARE(driven.text("Caption"), "x 20, y 10");
        VERIFY_CONTAINS(shell(cli() + " count stack.tif --page all"),
                        "! Saturated at 4,095. 40 pixels, or 0.26%. On pages 2–3.");
    }

    void whatIsClippedAndWhatIsInThisRegion() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(photo("photo.png", 0)));
        QCOMPARE(driven.items("List of findings").front(), "Saturated at 255 in red");
        auto* const preview = driven.find<DataView>("Preview");
        DrivenWindow::mouse(preview, QEvent::MouseButtonPress, pointOf(preview, 10, 5));
        DrivenWindow::mouse(preview, QEvent::MouseMove, pointOf(preview, 19, 14));
        QVERIFY(driven.settle()); // The chart follows before the button is released.
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"114.5", "9.5", "50"}));
        DrivenWindow::mouse(preview, QEvent::MouseButtonRelease, pointOf(preview, 19, 14));
        DrivenWindow::drag(preview, pointOf(preview, 12, 7), pointOf(preview, 14, 10));
        QVERIFY(driven.settle());
        QCOMPARE(driven.find<Select>("Region")->currentText(), "12, 8, 10, 10");
        driven.click("Luma");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Caveat"), "Derived");
        QCOMPARE(driven.values("Statistics", "Minimum"), QStringList{"33"}); // Of 112, 8 and 50.

        driven.click("G");
        driven.trigger("Clear Region");
        QVERIFY(driven.settle());
        DrivenWindow::drag(driven.chart()->viewport(), driven.barAt(3.5), driven.barAt(5.5));
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Selected"), "Values 3 to 5 in green");
        QCOMPARE(litCells(driven), 3 * 40);

        DrivenWindow::wheel(preview, pointOf(preview, 35, 25), 4);
        const PixelRegion sight = preview->viewport().sight();
        QVERIFY(sight.width < 25 && sight.x > 10);
        DrivenWindow::drag(preview, {20, 20}, {90, 20}, Qt::RightButton);
        QVERIFY(preview->viewport().sight().x < sight.x);
        QCOMPARE(qGray(preview->image().pixel(0, 29)), 29);
        driven.trigger("Minimum to Maximum");
        QCOMPARE(qGray(preview->image().pixel(0, 29)), 255);
    }

    void whatDidMyEditChange() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(photo("photo.png", 0)));
        driven.click("G");
        driven.chooseFile("Pin a File…", photo("edit.png", 2));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"14.5", "16.5"}));
        const auto heights = [&](int bar) { return driven.chart()->barLayout().bars.at(bar).heights; };
        QCOMPARE(heights(0), (std::vector<double>{40, 0}));
        driven.click("Shares");
        QCOMPARE(heights(31).back(), 100.0 / 30);
        driven.click("Difference");
        QCOMPARE((std::vector{heights(1)[0], heights(2)[0], heights(30)[0]}), (std::vector<double>{-40, 0, 40}));
        driven.type("Region", "0, 0, 40, 1");
        QVERIFY(driven.settle());
        QCOMPARE(heights(2)[0], 40.0);
        driven.document.setRegion({});
        QVERIFY(DrivenWindow::waitUntil(driven.document, [&] { return !driven.document.isCounting(); }));
        const ChartContent& shown = driven.chart()->content();
        QVERIFY(shown.pins.at(0).result->subset() ==
                shown.result->subset()); // Whether or not the second has caught up.

        // Bins that come from the data cover both files.
        QVERIFY(driven.openAndSettle(fileWith("low.txt", "0.5\n1.5\n").path));
        driven.chooseFile("Pin a File…", fileWith("high.txt", "1.5\n8.5\n").path);
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "In the bins"), (QStringList{"2", "2"}));
        const QStringList tables =
            shell(copied(driven, "Copy Command").replace("warptally-cli count", cli() + " count --format csv"))
                .split("bin,low,high,count\n");
        QCOMPARE(tables.size(), 3);
        QVERIFY(tables[1].startsWith("0,0.45,0.55,1\n") && tables[1].endsWith(",0\n"));
        QVERIFY(tables[2].startsWith("0,0.45,0.55,0\n") && tables[2].endsWith(",1\n"));
        QCOMPARE(tables[1].section(',', -2, -2), tables[2].section(',', -2, -2));
        driven.trigger("Remove Pins");
        const std::string words = m_folder.write("words.bin", bytesFrom(std::vector<std::uint16_t>{3, 5}));
        shell(cli() + " count words.bin --type u16 -o words.json");
        driven.document.open(FileSource{words, {.type = SampleType::U16}});
        QVERIFY(driven.settle());
        driven.chooseFile("Pin a File…", m_folder.path("words.json"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"4", "4"}));
        QVERIFY(driven.openAndSettle(fileWith("low.txt", "0.5\n1.5\n").path));
        driven.pick("Spacing", "Log");
        QVERIFY(driven.settle());
        QVERIFY(driven.chart()->barLayout().x.logarithmic && driven.chart()->barLayout().x.high == 1.5);
    }

    void whichTensorHasTheOutliersOrNaN() {
        std::vector<std::uint16_t> plain(1001);
        std::iota(plain.begin(), plain.end(), 0x3c00); // In f16, from 1 on in steps of 1/1024.
        auto spiked = plain;
        auto broken = plain;
        spiked[777] = 0x5c00;
        broken[5] = broken[6] = 0x7e00;
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(model({{"plain", plain}, {"spiked", spiked}, {"broken", broken}})));
        QCOMPARE(driven.values("Percentiles", "25%"), QStringList{"1.2441"});
        const auto sortAndOpen = [&](const QString& figure) {
            driven.pick("Figure listed", figure);
            driven.clickRow(driven.listed().front());
            return driven.settle() ? driven.listed().front() + " " + driven.listed(RowModel::Figure).front() : "";
        };
        driven.sortRows(RowModel::Figure);
        QCOMPARE(sortAndOpen("NaN"), "broken 2");
        QCOMPARE(driven.items("List of findings"), (QStringList{"2 samples are NaN", "Outliers in 1 other tensor"}));
        QCOMPARE(sortAndOpen("Peak"), "spiked 31.6");
        driven.clickItem("List of findings", 0);
        QVERIFY(driven.settle());
        QCOMPARE(driven.items("Places"), QStringList{"sample 777"});

        DrivenWindow::wheel(driven.chart()->viewport(), driven.barAt(1), 40);
        QVERIFY(driven.settle());
        QTest::keyClick(driven.chart(), Qt::Key_Home);
        QTest::keyClick(driven.chart(), Qt::Key_Right);
        QCOMPARE(driven.chart()->accessibleDescription(), "Value 1.0009765625; samples 1 0.10%");
    }

    void wideDataIsRecountedAndItsPercentilesBecomeExact() {
        std::vector<std::uint32_t> samples(100'001);
        std::generate(samples.begin(), samples.end(), [i = 0U]() mutable { return 7 * i++; });
        DrivenWindow driven;
        driven.document.open(FileSource{m_folder.write("wide.bin", bytesFrom(samples)), {.type = SampleType::U32}});
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Median"), QStringList{"350,000"});
        QCOMPARE(driven.values("Percentiles", "99.9%"), QStringList{"699,300"});
        VERIFY_CONTAINS(driven.values("Statistics", "Mode").front(), "≈");
        DrivenWindow::wheel(driven.chart()->viewport(), driven.barAt(350'000), 60);
        QVERIFY(driven.settle());
        const BinSpec bins = driven.document.result()->histogram.bins();
        QVERIFY(bins.size() <= 9 && bins.high() - bins.low() == bins.size());
        // A little more than four bins, or the rounding to pixels would decide.
        DrivenWindow::drag(driven.chart()->viewport(), driven.barAt(bins.low() + 6.25), driven.barAt(bins.low() + 2));
        QVERIFY(driven.settle());
        QCOMPARE(driven.document.result()->histogram.bins().low(), bins.low() + 4);
        driven.click("Reset zoom");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "In the bins"), QStringList{"100,001"});
    }

    void whereIsTheCompressedPartAndWhereIsThisByte() {
        constexpr std::uint64_t start = 0x2345f123;
        const std::string path = m_folder.writeSparse("dump.bin", 1 << 30);
        Bytes noise = randomBytes(4096);
        std::replace(noise.begin(), noise.end(), std::byte{'A'}, std::byte{'B'});
        noise[0x10] = noise[0x20] = std::byte{'A'};
        QFile file(qt(path));
        QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(start) &&
                file.write(reinterpret_cast<char*>(noise.data()), 4096) == 4096 && file.flush());
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(path));
        auto* const envelope = driven.find<DataView>("Preview");
        const QPoint spike = pointOf(envelope, start + 2048, 0);
        const QImage shown = envelope->grab().toImage().scaled(envelope->size());
        const auto isBar = [&](int x) { return shown.pixelColor(x, 8) == theme().accent; };
        QVERIFY((isBar(spike.x() - 1) || isBar(spike.x())) && !isBar(spike.x() - 9) && !isBar(spike.x() + 9));

        const auto placeOfBins = [&] { return driven.find<Select>("Bins")->mapTo(&driven.window, QPoint()); };
        const QPoint before = placeOfBins();
        driven.click("Text");
        QTest::mouseClick(driven.chart()->viewport(), Qt::LeftButton, {}, driven.barAt('A' + 0.5));
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Selected"), "Value 65 · 0x41 · “A”");
        QCOMPARE(placeOfBins(), before);
        QCOMPARE(driven.items("Places"), (QStringList{"offset 0x2345F133", "offset 0x2345F143"}));
        driven.clickItem("Places", 1);
        DrivenWindow::drag(envelope, pointOf(envelope, start + 100, 0), pointOf(envelope, start + 400, 0));
        QVERIFY(driven.settle());
        QVERIFY(std::abs(driven.values("Samples", "Counted").front().toInt() - 300) < 20);

        driven.type("Region", "0x2345F124 to 0x23460120");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Entropy of bins").front().left(3), "7.9");
        QVERIFY(std::abs(driven.values("Statistics", "Chi-square").front().toDouble() - 280) < 70);
        driven.pick("Type", "u32");
        driven.type("Offset", "8");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"1,023"});
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--type u32 --offset 591786276 --length 4092");
    }

private:
    static QPoint pointOf(const DataView* view, double x, double y) {
        return view->viewport().toScreen(QPointF(x + 0.5, y + 0.5)).toPoint();
    }

    static int litCells(DrivenWindow& driven) {
        return static_cast<int>(std::ranges::count(driven.inspection().marks()->cells, 1));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(jobs, JobsTest)
#include "jobs_test.moc"
