#include "app/charts/histogram_chart.h"
#include "app/views/explore/data_view.h"
#include "tests/app/window/driven_window.h"

#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QProcess>

namespace warptally::tests {

class ExploreTest : public QObject {
    Q_OBJECT

private slots:
    void aPageAndAColumnCanBeChosen() {
        DrivenWindow driven;
        writeTiff(m_folder.path("stack.tif"), {{2, 1, SampleType::U8, 1, Bytes(2, std::byte{3})},
                                               {2, 1, SampleType::U8, 1, Bytes(2, std::byte{9})}});
        driven.open(m_folder.path("stack.tif"));
        QVERIFY(driven.settle());
        for (const auto& [page, mean] : {std::pair("1", "9"), {"", "6"}}) {
            *page != 0 ? driven.clickRow(page) : driven.click("All together");
            QVERIFY(driven.settle());
            QCOMPARE(driven.values("Statistics", "Mean"), QStringList{mean});
        }
        const std::string table = "a\t<b>x</b>\n1,234\t7\n";
        driven.open(m_folder.writeText("table.csv", table));
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "may have a decimal mark");
        driven.click("Decimal comma");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"1.234"});
        driven.clickRow("<b>x</b>");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"7"});
    }

    void aCardAndACapCanBeChosen() {
        const auto card = [](int index) {
            DeviceProperties properties = kernels::emulator::emulatedProperties();
            properties.name = index == 0 ? "First" : "Second";
            return properties;
        };
        DrivenWindow driven([&](int index) { return std::make_unique<kernels::emulator::EmulatedDevice>(card(index)); },
                            false,
                            [&] {
                                return kernels::CardList{{card(0), card(1)}, {}, {}};
                            });
        driven.document.open(Synthetic{Distribution::Uniform, SampleType::U16, 60000});
        QVERIFY(driven.awaitCards());
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Launch", "Counters"), QStringList{"8-bit"});
        driven.pick("Card", "1: Second");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Device", "Device"), QStringList{"Second"});
        driven.pick("Shared", "At most 48");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Launch", "Counters"), QStringList{"8-bit, in 2 slices"});
    }

    void initTestCase() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qt(m_folder.path("settings")));
        m_picture = m_folder.path("<b>x&y.png");
        writePng(m_picture, {2, 2, 8, 2, {0, 10, 255, 0, 20, 255, 0, 30, 255, 100, 40, 255}});
        m_endless = m_folder.writeSparse("endless.bin", std::uint64_t{1} << 40);
    }

    void aDroppedPictureShowsItsNumbers() {
        DrivenWindow driven;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(qt(m_picture))});
        QDragEnterEvent enter({50, 200}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QDropEvent drop({50, 200}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driven.window, &enter);
        QCoreApplication::sendEvent(&driven.window, &drop);
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Name"), "<b>x&y.png");
        QCOMPARE(driven.find<QLabel>("Name")->textFormat(), Qt::PlainText);
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"25", "25", "255"}));
        QCOMPARE(driven.values("Statistics", "Median"), (QStringList{"0", "25", "255"}));
        QCOMPARE(driven.find<DataView>("Preview")->image().pixel(1, 1), qRgb(100, 40, 255));
        VERIFY_CONTAINS(driven.text("Status"), "12 samples, all counted");

        auto* const chart = driven.find<HistogramChart>("Histogram");
        QTest::keyClick(chart, Qt::Key_Home);
        QCOMPARE(chart->accessibleDescription(), "Value 0; red 3 75.0%; green 0 0%; blue 0 0%");
        driven.click("B");
        QVERIFY(driven.settle());
        const QPointF lastBar(chart->chart()->plotArea().right() - 2, chart->chart()->plotArea().center().y());
        QMouseEvent hover(QEvent::MouseMove, lastBar, lastBar, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(chart->viewport(), &hover);
        QCOMPARE(chart->accessibleDescription(), "Value 255; blue 4 100%");
        driven.find<QAction>("Logarithmic Counts")->trigger();
        QVERIFY(chart->barLayout().y.logarithmic && driven.find<QPushButton>("Log")->isChecked());
    }

    void theDialogOpensAndRecentFilesAreRemembered() {
        {
            DrivenWindow driven(noCard, true);
            driven.click("Open…");
            emit driven.window.findChild<QFileDialog*>()->fileSelected(qt(m_picture));
            QVERIFY(driven.settle());
        }
        DrivenWindow next(noCard, true);
        auto* const recent = next.find<QMenu>("Open Recent");
        emit recent->aboutToShow();
        recent->actions().front()->trigger();
        QVERIFY(next.settle());
        QCOMPARE(next.text("Name"), "<b>x&y.png");
    }

    void damagedSettingsAreResetWithANotice() {
        for (const std::string text : {"[layout\n\x01\xff", "[layout]\nwindow=@ByteArray(nonsense)\n"}) {
            const std::string path = m_folder.writeText("settings/warptally/warptally.ini", text);
            {
                DrivenWindow driven(noCard, true);
                VERIFY_CONTAINS(driven.text("Message"), "settings were damaged");
                QVERIFY(QFile::exists(qt(path + ".damaged")) && driven.window.close());
            }
            QVERIFY(!DrivenWindow(noCard, true).document.failure());
        }
    }

    void aTableOpensOnAnotherColumn() {
        DrivenWindow driven;
        const std::string table = "a,b\n1,5\nx,7\n";
        FileSource file{m_folder.writeText("mixed.csv", table)};
        file.selection.entry = "a";
        driven.document.open(file);
        QVERIFY(driven.settle());
        driven.pick("Another entry", "b");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"6"});
    }

    void theWindowFitsASmallScreen() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(m_folder.write("any.bin", randomBytes(99))));
        QCOMPARE(driven.window.minimumSizeHint().expandedTo({1024, 680}), QSize(1024, 680));
    }

    void everySampleOpens() {
        DrivenWindow driven;
        for (const QString title : {"Sunset", "Cells", "Model weights", "Firmware"}) {
            driven.find<QAction>(title)->trigger();
            QVERIFY(driven.settle());
            QCOMPARE(driven.text("Name"), title);
            QCOMPARE(driven.values("Samples", "In the bins"), driven.values("Samples", "Counted"));
        }
    }

    void controlsRecount() {
        DrivenWindow driven;
        driven.open(m_folder.write("raw.bin", bytesFrom(std::vector<std::uint8_t>{9, 1, 0, 2, 0, 3, 0})));
        QVERIFY(driven.settle());
        driven.pick("Type", "u16");
        driven.pick("Byte order", "Big");
        driven.type("Offset", "0x1");
        driven.type("Bins", "2");
        driven.type("Range", "300 to 1000");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"768"});
        QCOMPARE(driven.values("Samples", "Below"), QStringList{"1"});
        QCOMPARE(driven.document.result()->histogram.bins().size(), 2U);

        driven.type("Range", "5 to 1");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "Range: 5:1 is not a range");
        QCOMPARE(driven.find<Select>("Range")->currentText(), "300 to 1000");
    }

    void theDevicePanelShowsTheLaunch() {
        DrivenWindow driven(cardWithMemory(1 << 20));
        driven.open(m_picture);
        driven.pick("Method", "shared");
        driven.type("Grid", "4");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Device", "Multiprocessors"), QStringList{"2"});
        QCOMPARE(driven.values("Device", "Grid"), QStringList{"2 SMs × 2 = 4 blocks"});
        QCOMPARE(driven.values("Device", "Occupancy"), QStringList{"100%"});
        QCOMPARE(driven.values("Launch", "Occupancy limit"), QStringList{"threads"});
    }

    void aLargeCardsLaunchIsNotCutOff() {
        DrivenWindow driven([](int /*index*/) {
            DeviceProperties properties = kernels::emulator::emulatedProperties();
            properties.name = "NVIDIA RTX PRO 6000 Blackwell Workstation Edition";
            properties.smCount = 188;
            properties.emulated = false;
            return std::make_unique<kernels::emulator::EmulatedDevice>(properties);
        });
        driven.document.open(Synthetic{Distribution::Uniform, SampleType::U16, 60000});
        QVERIFY(driven.settle());
        for (const auto& [name, line] : {std::pair("Device", "Multiprocessors"),
                                         {"Device", "Grid"},
                                         {"Device", "Occupancy"},
                                         {"Launch", "Occupancy limit"}}) {
            const auto* const table = driven.find<FactTable>(name);
            const QRect room = table->rectOf(line, 1);
            QVERIFY(room.width() > table->fontMetrics().horizontalAdvance(table->valuesOf(line).at(0)));
            QVERIFY(room.right() < table->width());
            QVERIFY(table->mapTo(&driven.window, room.topRight()).x() < driven.window.width() - 20);
        }
    }

    void aFullCardCountsOnTheCpuAndSaysSo() {
        DrivenWindow driven(cardWithMemory(100));
        driven.open(m_picture);
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "Counted on the CPU instead");
        QCOMPARE(driven.values("Samples", "Counted"), (QStringList{"4", "4", "4"}));
    }

    void theMethodChangesMidCount() {
        DrivenWindow driven;
        driven.open(m_endless);
        QVERIFY(driven.awaitPartial("cpu"));
        VERIFY_CONTAINS(driven.text("Caveat"), "Partial");
        driven.pick("Method", "reference");
        QVERIFY(driven.awaitPartial("reference"));
        driven.open(m_picture);
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Status"), "12 samples, all counted   ·   256 bins   ·   reference on 1 core");
        QCOMPARE(driven.text("Caveat"), "");
    }

    void cancelKeepsThePartialResultAndSaysSo() {
        DrivenWindow driven;
        driven.open(m_endless);
        QVERIFY(driven.awaitPartial("cpu"));
        driven.click("Cancel");
        const std::shared_ptr<const Result> kept = driven.document.result();
        QCoreApplication::processEvents();
        QVERIFY(!driven.document.isCounting() && driven.document.result() == kept);
        VERIFY_CONTAINS(driven.text("Status"), "Stopped");
        driven.click("Count again");
        QVERIFY(driven.document.isCounting());
    }

    void closingMidCountEndsTheWork() {
        DrivenWindow driven;
        driven.open(m_endless);
        QVERIFY(driven.awaitPartial("cpu"));
        QVERIFY(driven.window.close());
        QVERIFY(!driven.document.isCounting()); // The destructor then waits for the worker, which had a terabyte to go.
    }

    void aFolderSaysWhichPartOfEachFileIsCounted() {
        const Folder stacks;
        for (const char* const name : {"a.tif", "b.tif"}) {
            writeTiff(stacks.path(name), std::vector(3, TiffPicture{2, 2, SampleType::U8, 1, randomBytes(4)}));
        }
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(stacks.path("")));
        driven.click("All together");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"8"});
        VERIFY_CONTAINS(driven.text("Message"), "Only page 0 is counted");
        driven.click("Count all pages");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"24"});

        const Folder tables;
        for (const std::string text : {"x,y\n5,10\n2,30\n", "y,x\n50,7\n"}) {
            tables.writeText(text.substr(0, 1) + ".csv", text);
        }
        QVERIFY(driven.openAndSettle(tables.path("")));
        driven.click("All together"); // By the name of the open column, wherever the other file has it.
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"7"});
        driven.clickTab("Columns");
        driven.clickRow("y");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"50"});
    }

    void aFailureShowsInPlaceAndWhatWasOpenStays() {
        DrivenWindow driven;
        driven.open(m_picture);
        QVERIFY(driven.settle());
        driven.open(m_folder.write("broken.png", randomBytes(77)));
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "broken.png");
        QCOMPARE(driven.text("Name"), "<b>x&y.png");
        driven.click("Count its bytes");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"77"});

        driven.open(m_folder.write("empty", {}));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"–"});
        QVERIFY(!driven.window.grab().isNull() && !driven.document.failure());
    }

    void barsKeepPeaksAndClipSpikes() {
        Histogram histogram(BinSpec::even(10000, 0, 1), 1);
        std::ranges::fill(histogram.counters(0).first(10000), 10);
        histogram.counters(0)[4321] = 20;
        histogram.counters(0)[0] = 1'000'000;
        histogram.counters(0)[50] = 500;
        const std::vector<Series> series{{{histogram.counts(0)}}};
        const BarLayout layout = layOutBars(histogram.bins(), series, {}, {0, 1}, 500);
        QCOMPARE(clipMarks(layout, 100).size(), 1U);
        QCOMPARE(clipMarks(layout, 100)[0].height, 1e6);
        QVERIFY(layout.bars.size() <= 501 && layout.bars.back().endBin == 10000);
        QCOMPARE(layout.bars[216].heights[0], 20.0);
        QCOMPARE(static_cast<double>(layout.y.high), 20.0);
        QCOMPARE(layOutBars(histogram.bins(), series, {false, true}, {0, 1}, 500).tallest,
                 static_cast<double>(histogram.samples(0)));
    }

    void screenshotSavesTheFinishedView() {
        const QString program = QCoreApplication::applicationDirPath() + "/warptally";
        const QString shot = qt(m_folder.path("shot.png"));
        QCOMPARE(
            QProcess::execute(program, {qt(m_picture), "--theme", "light", "--size", "1300x740", "--screenshot", shot}),
            0);
        QCOMPARE(QImage(shot).size(), QSize(1300, 740));
        QVERIFY(QImage(shot).pixelColor(2, 2).lightness() > 200);
        QCOMPARE(QProcess::execute(program, {qt(m_picture), "--screenshot", qt(m_picture)}), 1);
    }

private:
    Folder m_folder;
    std::string m_picture;
    std::string m_endless;
};

} // namespace warptally::tests

WARPTALLY_SUITE(explore, ExploreTest)
#include "explore_test.moc"
