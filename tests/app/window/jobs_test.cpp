// The questions that people come with, each answered on the real window.
#include "app/views/explore/data_view.h"
#include "tests/app/window/driven_window.h"
#include "tests/support/opening.h"

#include <QClipboard>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QSlider>
#include <QTableView>
#include <QXmlStreamReader>

namespace warptally::tests {

class JobsTest : public QObject {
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
                 (QStringList{"12 of 16 bits are in use", "4 other pages not counted"}));
        driven.clickItem("List of findings", 1);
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
        QCOMPARE(driven.text("Selected"), "Values 3 to 5");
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
        driven.chooseFile("Overlay a Second File…", photo("edit.png", 2));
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
        QVERIFY(shown.overlay->focus() == shown.result->focus()); // Whether or not the second has caught up.

        // Bins that come from the data cover both files.
        QVERIFY(driven.openAndSettle(fileWith("low.txt", "0.5\n1.5\n").path));
        driven.chooseFile("Overlay a Second File…", fileWith("high.txt", "1.5\n8.5\n").path);
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "In the bins"), (QStringList{"2", "2"}));
        const QStringList tables =
            shell(copied(driven, "Copy Command").replace("warptally-cli count", cli() + " count --format csv"))
                .split("bin,low,high,count\n");
        QCOMPARE(tables.size(), 3);
        QVERIFY(tables[1].startsWith("0,0.5,0.53125,1\n") && tables[1].endsWith(",8.5,0\n"));
        QVERIFY(tables[2].startsWith("0,0.5,0.53125,0\n") && tables[2].endsWith(",8.5,1\n"));
        driven.click("Close overlay");
        const std::string words = m_folder.write("words.bin", bytesFrom(std::vector<std::uint16_t>{3, 5}));
        shell(cli() + " count words.bin --type u16 -o words.json");
        driven.document.open(FileSource{words, {.type = SampleType::U16}});
        QVERIFY(driven.settle());
        driven.chooseFile("Overlay a Second File…", m_folder.path("words.json"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"4", "4"}));
        QVERIFY(driven.openAndSettle(fileWith("low.txt", "0.5\n1.5\n").path));
        driven.pick("Spacing", "Log");
        QVERIFY(driven.settle());
        QVERIFY(driven.chart()->barLayout().x.logarithmic && driven.chart()->barLayout().x.high == 1.5);
    }

    void anotherFileIsReadByTheSameColumn() {
        const Folder folder;
        const auto table = [&](const char* name, const std::string& text) {
            return folder.write(name, bytesFrom(std::vector(text.begin(), text.end())));
        };
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(table("1.csv", "depth,heat\n1.5,50\n2.5,60\n")));
        driven.chooseFile("Overlay a Second File…", table("2.csv", "heat,depth\n70,3.5\n80,4.25\n90,9\n"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Median"), (QStringList{"2", "4.25"}));
        VERIFY_CONTAINS(driven.text("Overlay"), "Line: 2.csv, depth");
        driven.chooseFile("Overlay a Second File…", table("3.csv", "age,mass\n1,2\n3,4\n"));
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Overlay"), "Line: 3.csv, age");
        VERIFY_CONTAINS(driven.text("Overlay"), "column 'depth' does not suit");
        driven.click("Close overlay");
        QVERIFY(driven.settle());
        driven.trigger("Next in Folder");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"9"});
        QVERIFY(driven.openAndSettle(table("4.csv", "2019,2020\n1.5,50.5\n2.5,60.5\n")));
        driven.chooseFile("Overlay a Second File…", table("5.csv", "2018,2019\n70.5,3.5\n80.5,4.5\n"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Median"), (QStringList{"2", "4"}));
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
        auto* const table = driven.find<QTableView>("Tensors");
        const auto sortAndOpen = [&](int column) {
            QHeaderView* const header = table->horizontalHeader();
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                              {header->sectionViewportPosition(column) + header->sectionSize(column) / 2, 5});
            QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                              table->visualRect(table->model()->index(0, 0)).center());
            QStringList cells;
            for (const int each : {0, 1, 2, 4, 6}) {
                cells += table->model()->index(0, each).data().toString();
            }
            return driven.settle() ? cells.join(' ') : "";
        };
        QCOMPARE(sortAndOpen(6), "broken f16 1001 1.977 2");
        QCOMPARE(driven.items("List of findings"), (QStringList{"2 samples are NaN", "Outliers in 1 other tensor"}));
        QCOMPARE(sortAndOpen(5), "spiked f16 1001 256 0");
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
        DrivenWindow::drag(driven.chart()->viewport(), driven.barAt(bins.low() + 6), driven.barAt(bins.low() + 2));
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
        auto* const strip = driven.find<DataView>("Preview");
        const QPoint spike = pointOf(strip, start + 2048, 0);
        const QImage shown = strip->grab().toImage().scaled(strip->size());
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
        DrivenWindow::drag(strip, pointOf(strip, start + 100, 0), pointOf(strip, start + 400, 0));
        QVERIFY(driven.settle());
        QVERIFY(std::abs(driven.values("Samples", "Counted").front().toInt() - 300) < 20);

        driven.type("Region", "0x2345F124 to 0x23460120");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Entropy, bits").front().left(3), "7.9");
        QVERIFY(std::abs(driven.values("Statistics", "Chi-square").front().toDouble() - 280) < 70);
        driven.pick("Type", "u32");
        driven.type("Offset", "8");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"1,023"});
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--type u32 --offset 591786276 --length 4092");
    }

    void howDoIGetThisIntoMyPaperOrScript() {
        DrivenWindow driven;
        const std::string input = photo("a'; b<b>&.png", 0);
        QVERIFY(driven.openAndSettle(input));
        driven.type("Region", "1, 2, 30, 20");
        driven.click("G");
        DrivenWindow::wheel(driven.chart()->viewport(), driven.barAt(8), 7);
        QVERIFY(driven.settle());
        const QString csv = exported(driven, "Counts as CSV…", "out.csv");
        VERIFY_CONTAINS(csv, ",8,9,30\n");
        QCOMPARE(shell(copied(driven, "Copy Command").replace(0, 13, cli()) + " --format csv"), csv);
        QCOMPARE(copied(driven, "Copy Counts as Table").replace('\t', ','), csv);
        const QJsonObject json =
            QJsonDocument::fromJson(exported(driven, "Counts as JSON…", "out.json").toUtf8()).object();
        QCOMPARE(json["channels"][0]["median"].toDouble(), 11.5);
        exported(driven, "Chart as PNG…", "out.png");
        QCOMPARE(QImage(qt(m_folder.path("out.png"))).pixelColor(1, 1), QColor(Qt::white));
        QVERIFY(
            textsOfSvg(exported(driven, "Chart as SVG…", "out.svg")).contains("a'; b<b>&.png, 30 × 20 at x 1, y 2"));

        const Bytes before = contentOf(input);
        driven.chooseFile("Chart as PNG…", input);
        QVERIFY(driven.settle() && driven.document.failure() && contentOf(input) == before);
        driven.trigger("Copy Chart as Picture");
        driven.trigger("Paste");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted").front(), "4,212,000");

        QVERIFY(driven.openAndSettle(m_folder.path("out.json")));
        QCOMPARE(driven.values("Statistics", "Median"), QStringList{"11.5"});
        QCOMPARE(exported(driven, "Counts as CSV…", "again.csv"), csv);

        shell(cli() + " count --sample sunset -o whole.json");
        QVERIFY(driven.openAndSettle(m_folder.path("whole.json")));
        driven.click("B");
        driven.type("Bins", "16");
        QVERIFY(driven.settle());
        QCOMPARE(driven.document.result()->histogram.bins().size(), 16U);
        QCOMPARE(shell(copied(driven, "Copy Command").replace(0, 13, cli()) + " --format csv"),
                 exported(driven, "Counts as CSV…", "again.csv"));
    }

    void namesStayText_data() {
        QTest::addColumn<QString>("name");
        for (const char* const name : {"<b>x</b>", "=1+1", "a'; b", "-x&y"}) {
            QTest::newRow(name) << QString(name);
        }
    }

    void namesStayText() {
        QFETCH(QString, name);
        DrivenWindow driven;
        const auto commandAgrees = [&] {
            return shell(copied(driven, "Copy Command").replace(0, 13, cli()) + " --format csv") ==
                   exported(driven, "Counts as CSV…", "names.csv");
        };
        QVERIFY(driven.openAndSettle(model({{"first", {0x3c00}}, {name.toStdString(), {0x4000, 0x4200}}})));
        driven.pick("Tensor", name);
        QVERIFY(driven.settle() && commandAgrees());
        QCOMPARE(driven.find<QTableView>("Tensors")->currentIndex().data().toString(), name);
        VERIFY_CONTAINS(driven.find<QTableView>("Tensors")->currentIndex().data(Qt::ToolTipRole).toString(),
                        name.toHtmlEscaped());
        QVERIFY(textsOfSvg(exported(driven, "Chart as SVG…", "names.svg")).contains("model.safetensors, " + name));
        QVERIFY(!shell(cli() + " tensors model.safetensors --format csv").contains(QRegularExpression("\n[=-]")));

        QVERIFY(driven.openAndSettle(fileWith("names.csv", "first,\"" + name.toStdString() + "\"\n1,5\n2,7\n").path));
        driven.pick("Column", name);
        QVERIFY(driven.settle() && commandAgrees());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"6"});

        // A saved result can give a channel any name.
        QString saved = shell(cli() + " count --sample sunset --format json").replace("\"green\"", "\"" + name + "\"");
        const QString file = QString(name).replace('/', '|') + ".json";
        QVERIFY(driven.openAndSettle(fileWith(file.toStdString(), saved.toStdString()).path));
        QCOMPARE(driven.text("Name"), file);
        QCOMPARE(driven.values("Statistics", "").at(1), name);
        QVERIFY(commandAgrees());
        QVERIFY(!exported(driven, "Counts as CSV…", "names.csv")
                     .section('\n', 0, 0)
                     .contains(QRegularExpression(",\"?[=-]")));
        for (const QLabel* const label : driven.window.findChildren<QLabel*>()) {
            QVERIFY(!label->text().contains(name) || label->textFormat() == Qt::PlainText);
        }
    }

    void nextKeepsTheSettingsAndReloadRecounts() {
        const Folder folder;
        writePng(folder.path("2.png"), {2, 2, 8, 0, {1, 2, 3, 4}});
        folder.write("3.png", randomBytes(9));
        folder.write("4.txt", {});
        writePng(folder.path("10.png"), {2, 2, 8, 0, {5, 6, 7, 8}});
        writePng(folder.path("11.png"), {1, 1, 8, 0, {9}});
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.path("2.png")));
        driven.type("Bins", "4");
        driven.type("Region", "1, 0, 1, 2");
        QVERIFY(driven.settle());
        for (const char* const name : {"2.png", "10.png"}) { // The damaged one is reported, and then passed.
            driven.trigger("Next in Folder");
            QVERIFY(driven.settle());
            QCOMPARE(driven.text("Name"), name);
        }
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"7"});
        QCOMPARE(driven.document.result()->histogram.bins().size(), 4U);
        driven.trigger("Next in Folder");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "The region does not suit this file");
        writePng(folder.path("11.png"), {3, 1, 8, 0, {20, 30, 40}});
        driven.trigger("Reload");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"30"});
        auto* const table = driven.find<FactTable>("Statistics");
        QTest::mouseClick(table, Qt::LeftButton, {}, table->rectOf("Maximum", 1).center());
        QCOMPARE(driven.text("Caption"), "x 2, y 0");
    }

private:
    /// Red is 100 + x but for a clipped last column, green is y + `lift`, and blue is 50.
    std::string photo(const std::string& name, unsigned lift) const {
        PngPicture picture{40, 30, 8, 2, {}};
        for (unsigned pixel = 0; pixel < 40 * 30; ++pixel) {
            for (const unsigned sample : {pixel % 40 >= 37 ? 255 : 100 + pixel % 40, pixel / 40 + lift, 50U}) {
                picture.samples.push_back(static_cast<std::uint16_t>(sample));
            }
        }
        writePng(m_folder.path(name), picture);
        return m_folder.path(name);
    }

    std::string model(const std::vector<std::pair<std::string, std::vector<std::uint16_t>>>& tensors) const {
        QJsonObject header;
        std::vector<std::uint16_t> all;
        for (const auto& [name, samples] : tensors) {
            header[qt(name)] =
                QJsonObject{{"dtype", "F16"},
                            {"shape", QJsonArray{int(samples.size())}},
                            {"data_offsets", QJsonArray{int(2 * all.size()), int(2 * (all.size() + samples.size()))}}};
            all.insert(all.end(), samples.begin(), samples.end());
        }
        const std::string text = QJsonDocument(header).toJson(QJsonDocument::Compact).toStdString();
        const std::string content = packed({std::ssize(text)}, 8) + text +
                                    std::string(reinterpret_cast<const char*>(all.data()), 2 * all.size());
        return m_folder.write("model.safetensors", bytesFrom(std::vector(content.begin(), content.end())));
    }

    static QPoint pointOf(const DataView* view, double x, double y) {
        return view->viewport().toScreen(QPointF(x + 0.5, y + 0.5)).toPoint();
    }

    static int litCells(DrivenWindow& driven) {
        return static_cast<int>(std::ranges::count(driven.inspection().marks()->cells, 1));
    }

    static QString cli() { return "'" + QCoreApplication::applicationDirPath() + "/warptally-cli'"; }

    QString shell(const QString& command) const {
        QProcess process;
        process.setWorkingDirectory(qt(m_folder.path("")));
        process.start("bash", {"-c", command});
        return process.waitForFinished() ? process.readAllStandardOutput() : "";
    }

    static QString copied(DrivenWindow& driven, const QString& entry) {
        driven.trigger(entry);
        return driven.settle() ? QGuiApplication::clipboard()->text() : "";
    }

    QString exported(DrivenWindow& driven, const QString& entry, const std::string& name) const {
        driven.chooseFile(entry, m_folder.path(name));
        return driven.settle() ? qt(textOf(m_folder.path(name))) : "";
    }

    static QStringList textsOfSvg(const QString& svg) {
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            texts += reader.readNext() == QXmlStreamReader::Characters ? reader.text().toString() : "";
        }
        return reader.hasError() ? QStringList() : texts;
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(jobs, JobsTest)
#include "jobs_test.moc"
