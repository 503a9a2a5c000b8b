// A benchmark, not a test: how long the real window takes from an input to the frame that shows its result.
#include "app/views/explore/data_view.h"
#include "engine/core/clock.h"
#include "tests/app/window/driven_window.h"

#include <QScrollBar>
#include <fmt/format.h>

namespace warptally::tests {

class FramesBench : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        writeTiff(m_folder.path("large.tif"),
                  {{8192, 8192, SampleType::U16, 1, randomBytes(std::size_t{2} * 8192 * 8192)}});
    }

    void interaction_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<int>("bins");
        std::vector<std::uint16_t> colors(std::size_t{3} * 2000 * 1500);
        const Bytes noise = randomBytes(colors.size());
        std::ranges::transform(noise, colors.begin(),
                               [](std::byte byte) { return std::to_integer<std::uint16_t>(byte); });
        writePng(m_folder.path("photo.png"), {2000, 1500, 8, 2, colors});
        QTest::newRow("RGB bytes, 256 bins") << "photo.png" << 256;
        for (const int bins : {256, 65536, 1'000'000}) {
            QTest::addRow("u16, %d bins", bins) << "large.tif" << bins;
        }
    }

    void interaction() {
        QFETCH(QString, file);
        QFETCH(int, bins);
        DrivenWindow driven(thisMachine());
        QVERIFY(driven.openAndSettle(m_folder.path(file.toStdString())));
        QWidget* const chart = driven.chart()->viewport();
        const QPoint middle = chart->rect().center();
        report("re-bin", 100, [&](int frame) {
            driven.document.revise([&](Request& request) { request.bins.bins = bins - 1 + frame % 2; });
            awaitCount(driven);
        });
        QCOMPARE(driven.document.result()->histogram.bins().size(), static_cast<unsigned>(bins));
        report("hover", 100,
               [&](int frame) { DrivenWindow::mouse(chart, QEvent::MouseMove, middle + QPoint(frame, 0)); });
        report("draw all", 100, [&](int) {
            driven.window.update();
            chart->update();
        });
        report("move a region of 1,000²", 50, [&](int frame) {
            driven.document.setRegion(PixelRegion{static_cast<std::uint64_t>(frame), 0, 1000, 1000});
            awaitCount(driven);
        });
        driven.document.setRegion({});
        QVERIFY(driven.settle());
        report("zoom", 100, [&](int frame) {
            DrivenWindow::wheel(chart, middle, frame / 10 % 2 == 0 ? 1 : -1);
            awaitCount(driven);
        });
    }

    void manyRows() {
        const Folder folder;
        for (int file = 0; file < 10'000; ++file) {
            writeTiff(folder.path(std::to_string(file) + ".tif"),
                      {{32, 32, SampleType::U8, 1, randomBytes(1024, file + 1)}});
        }
        DrivenWindow driven(thisMachine());
        QVERIFY(driven.openAndSettle(folder.path("")));
        QCOMPARE(driven.listed().size(), 10'000);
        report("10,000 rows: scroll", 100,
               [&](int frame) { driven.find<QTableView>("Rows")->verticalScrollBar()->setValue(frame * 97); });
        report("10,000 rows: filter", 100,
               [&](int frame) { driven.find<QLineEdit>("Filter")->setText(frame % 2 == 0 ? "1" : ""); });
        report("10,000 rows: sort", 100, [&](int) { driven.sortRows(RowModel::Figure); });
        for (const auto& [tab, name] : {std::pair("All files", "Overview"), {"Joint", "Joint histogram"}}) {
            driven.clickTab(tab);
            QVERIFY(driven.settle());
            QWidget* const chart = driven.find<HeatMapChart>(name)->viewport();
            report(std::string(name) + ": hover", 100, [&](int frame) {
                DrivenWindow::mouse(chart, QEvent::MouseMove, chart->rect().center() + QPoint(frame, 0));
            });
        }
        driven.clickTab("Histogram");
        for (const char* const name : {"1.tif", "2.tif", "3.tif", "4.tif", "5.tif"}) {
            driven.click("Pin");
            driven.clickRow(name);
            QVERIFY(driven.settle());
        }
        report("six series: zoom", 100, [&](int frame) {
            DrivenWindow::wheel(driven.chart()->viewport(), driven.chart()->rect().center(),
                                frame / 5 % 2 == 0 ? 1 : -1);
            awaitThat([&] { return !driven.document.isCounting() && !driven.window.explore().pins().isCounting(); });
        });
    }

    /// On the host that WARPTALLY_BENCH_HOST names, which must have this build and this folder too.
    void anotherMachine() {
        const Host host{qgetenv("WARPTALLY_BENCH_HOST").toStdString(),
                        QCoreApplication::applicationDirPath().toStdString() + "/warptally-cli"};
        if (host.name.empty()) {
            QSKIP("WARPTALLY_BENCH_HOST is not set.");
        }
        DrivenWindow driven(
            std::make_unique<RemoteEngine>(std::make_shared<Connection>(host, FallbackPolicy::Lenient)));
        QVERIFY(driven.openAndSettle(m_folder.path("large.tif")));
        report("over the link: re-bin", 100, [&](int frame) {
            driven.document.revise([&](Request& request) { request.bins.bins = 255 + frame % 2; });
            awaitCount(driven);
        });
        report("over the link: move a region of 1,000²", 50, [&](int frame) {
            driven.document.setRegion(PixelRegion{static_cast<std::uint64_t>(frame), 0, 1000, 1000});
            awaitCount(driven);
        });
    }

    /// The longest that the thread which draws is kept from its next event.
    void blocking() {
        const std::string path = m_folder.write("noise.f32", randomBytes(64 << 20));
        DrivenWindow driven(thisMachine());
        Clock sinceTick;
        double longest = 0;
        QTimer ticks;
        connect(&ticks, &QTimer::timeout, this,
                [&] { longest = std::max(longest, std::exchange(sinceTick, Clock()).seconds()); });
        ticks.start(1);
        driven.document.submit({FileSource{path, {.type = SampleType::U32}}, {.bins = maxBins}});
        QVERIFY(driven.settle() && driven.document.result()->histogram.bins().size() == maxBins);
        for (const char* const entry : {"Running Sums", "Logarithmic Counts", "Copy Counts as Table", "Zoom In"}) {
            driven.trigger(entry);
            QVERIFY(driven.settle());
            QTest::qWait(20);
        }
        fmt::print("{:<61} {:6.1f} ms\n", "The longest block at 16,777,216 bins", 1000 * longest);
    }

    void opening() {
        DrivenWindow driven(thisMachine());
        const std::string endless = m_folder.writeSparse("endless.bin", std::uint64_t{1} << 40);
        const auto reset = [&] { driven.openAndSettle(m_folder.write("small.bin", randomBytes(9))); };
        const auto awaitPartial = [&] {
            awaitThat([&] { return driven.document.result()->stage != Stage::Complete; });
        };
        report(
            "8192² u16 TIFF, finished chart", 11,
            [&](int) {
                driven.open(m_folder.path("large.tif"));
                awaitCount(driven);
            },
            reset);
        for (const SampleType type : {SampleType::U8, SampleType::F32}) {
            report(
                fmt::format("1 TiB of {}, first partial chart", nameOf(type)), 11,
                [&](int) {
                    driven.document.open(FileSource{endless, {.type = type}});
                    awaitPartial();
                },
                reset);
        }
        std::string table = "id,value\n";
        while (table.size() < 400'000'000) {
            table += fmt::format("{},{}\n", table.size(), static_cast<double>(table.size() % 9973) / 7);
        }
        m_folder.writeText("large.csv", table);
        std::vector<std::uint16_t> shades(std::size_t{3} * 8000 * 6000);
        std::ranges::generate(shades, [next = 1U]() mutable { return (next = next * 1664525 + 1013904223) >> 27; });
        writePng(m_folder.path("large.png"), {8000, 6000, 8, 2, shades});
        QStringList paths = qEnvironmentVariable("WARPTALLY_BENCH_FILES").split(':', Qt::SkipEmptyParts);
        paths << qt(m_folder.path("large.csv")) << qt(m_folder.path("large.png"));
        for (const QString& path : paths) {
            report(
                fmt::format("{}, first partial chart", QFileInfo(path).fileName().toStdString()), 11,
                [&](int) {
                    driven.open(path.toStdString());
                    awaitPartial();
                },
                reset);
        }
        report(
            "cancel, until the next file is counted", 11,
            [&](int) {
                driven.document.cancel();
                driven.open(m_folder.path("small.bin"));
                awaitCount(driven);
            },
            [&] {
                driven.open(endless);
                awaitPartial();
            });
        QVERIFY(!driven.document.failure());
    }

private:
    static void awaitThat(const std::function<bool()>& holds) {
        while (!holds()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    static void awaitCount(DrivenWindow& driven) {
        awaitThat([&] { return !driven.document.isCounting(); });
    }

    static void report(
        const std::string& name, int frames, const std::function<void(int)>& act,
        const std::function<void()>& prepare = [] {}) {
        std::vector<double> milliseconds(frames);
        for (int frame = 0; frame < frames; ++frame) {
            prepare();
            const Clock clock;
            act(frame);
            QCoreApplication::processEvents(); // Lays out,
            QCoreApplication::processEvents(); // and paints.
            milliseconds[frame] = 1000 * clock.seconds();
        }
        std::sort(milliseconds.begin(), milliseconds.end());
        const char* const row = QTest::currentDataTag();
        fmt::print("{:<20} {:<40} median {:6.1f} ms   95% {:6.1f}   worst {:6.1f}\n", row != nullptr ? row : "", name,
                   milliseconds[frames / 2], milliseconds[frames * 95 / 100], milliseconds.back());
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(frames, FramesBench)
#include "frames_bench.moc"
