#include "app/charts/line_style.h"
#include "app/charts/sweep_chart.h"
#include "app/views/compare/compare_view.h"
#include "app/views/compare/race_table.h"
#include "engine/run/registry.h"
#include "tests/app/window/workbench.h"

#include <QCheckBox>

namespace warptally::tests {

class CompareTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    void withNoCardTheCpuIsMeasuredAndTheGpuRecorded() {
        DrivenWindow driven;
        driven.open(m_folder.write("<i>mine.bin", randomBytes(5000)));
        QVERIFY(driven.settle() && race(driven, "Race"));
        const QStringList names = column(driven, RaceTable::Name);
        VERIFY_CONTAINS(names[0], "Measured now on");
        VERIFY_CONTAINS(names[0], "<i>mine.bin");
        QVERIFY(names.mid(1, 4).contains("cpu") && names.mid(1, 4).contains("reference"));
        VERIFY_CONTAINS(names[5], "Recorded on NVIDIA H100 80GB HBM3, 20");
        VERIFY_CONTAINS(names[5], "not yours");
        VERIFY_CONTAINS(column(driven, RaceTable::Counts)[names.indexOf("racy")], "loses updates");
        VERIFY_CONTAINS(column(driven, RaceTable::Counts)[names.indexOf("lanes")], "exact");
        QCOMPARE(column(driven, RaceTable::ToPeer)[names.indexOf("cub")], "1.00×");
        QCOMPARE(names.back(), "podlozhnyuk64");
        VERIFY_CONTAINS(column(driven, RaceTable::Bars).back(), "at most 64 bins");
        const QStringList own = names.first(5);
        driven.trigger("h100-trish");
        VERIFY_CONTAINS(column(driven, RaceTable::Name).front(), "Recorded on NVIDIA");
        QCOMPARE(column(driven, RaceTable::Name).last(5), own);
        driven.trigger("h100-cpu");
        QVERIFY(!column(driven, RaceTable::Name).front().contains("NVIDIA"));
        driven.trigger("Close Loaded Run");
        QCOMPARE(column(driven, RaceTable::Name), names);
        driven.click("End to end");
        VERIFY_CONTAINS(column(driven, RaceTable::Speed)[6], " µs");
    }

    void cubIsRecommendedWhereItWins() {
        DrivenWindow driven;
        QVERIFY(show(driven));
        QVERIFY(QFile::copy(":/recorded/h100-trish.json", qt(m_folder.path("trish.json"))));
        driven.window.compare().load(qt(m_folder.path("trish.json")));
        QTRY_VERIFY(driven.text("Recommendation").startsWith("On a card, use cub"));
    }

    void theRecordingIsOfTheOpenTypeAndSaysHowItDiffers() {
        std::vector<float> samples(40'000);
        std::ranges::generate(samples, [i = 0]() mutable { return std::sqrt(static_cast<float>(++i)); });
        DrivenWindow driven;
        driven.document.open(FileSource{m_folder.write("f.bin", bytesFrom(samples)), {.type = SampleType::F32}});
        QVERIFY(driven.settle() && show(driven));
        const QString heading = column(driven, RaceTable::Name).value(0);
        VERIFY_CONTAINS(heading.section("Yours", 0, 0), " f32, ");
        VERIFY_CONTAINS(heading.section("Yours", 1), "156 KiB");
        QTRY_VERIFY(!driven.window.compare().isWorking());
        VERIFY_CONTAINS(driven.text("Recommendation"), "On a card, use lanes");
        VERIFY_CONTAINS(driven.text("Recommendation"), "On 32,768 samples from the middle of this data");

        tickOnly(driven, {"cpu", "lanes"});
        QVERIFY(race(driven, "Race"));
        auto* const table = driven.find<RaceTable>("Race results");
        VERIFY_CONTAINS(table->horizontalHeaderItem(RaceTable::Bars)->toolTip(), "logarithmic");
        const std::vector<Tick>& ticks = table->findChild<ScaleHeader*>()->ticks();
        QVERIFY(ticks.size() > 2);
        QCOMPARE(ticks.end()[-2].label, "1,000");
        QCOMPARE(ticks.back().label, "ceiling");
        driven.click("End to end");
        QVERIFY(ticks.empty());
        VERIFY_CONTAINS(column(driven, RaceTable::Bars).back(), "so not drawn");

        driven.trigger("Copy Command");
        QVERIFY(driven.window.compare().isVisible());
        const QString command = QGuiApplication::clipboard()->text().replace(0, 13, cli());
        VERIFY_CONTAINS(shell(command + " --runs 1 -o race.png && " + command + " --runs 1"), "f.bin, f32, 256 bins");
        QVERIFY(QImage(qt(m_folder.path("race.png"))).width() > 1000);
    }

    void aSweepKeepsMeasuredAndRecordedApart() {
        DrivenWindow driven;
        tickOnly(driven, {"cpu", "trish"});
        QVERIFY(race(driven, "Sweep"));
        const auto* const chart = driven.find<SweepChart>("Sweep chart");
        QCOMPARE(chart->lines().size(), 2U);
        for (const SweepChart::Line& line : chart->lines()) {
            QCOMPARE(line.dashed, line.data.name == "trish");
            QCOMPARE(line.data.points.back().label, line.dashed ? "256" : "65,536");
        }
        driven.click("K");
        QCOMPARE(chart->lines().at(0).data.points.back().label, "63");
        VERIFY_CONTAINS(driven.text("Sweep caption"), "Recorded on NVIDIA H100");
    }

    void recordedRunsAreReadInTheBackgroundOnceWanted() {
        DrivenWindow driven;
        QVERIFY(driven.awaitCards() && !driven.comparison.isReadingRecorded());
        driven.window.showView(MainWindow::Compare);
        QVERIFY(driven.comparison.isReadingRecorded() && column(driven, RaceTable::Name).isEmpty());
        QVERIFY(settle(driven));
        VERIFY_CONTAINS(column(driven, RaceTable::Name).value(0), "Recorded on NVIDIA H100");
    }

    void onlyTickedMethodsShow() {
        DrivenWindow driven;
        driven.pick("Size", "1 MiB");
        tickOnly(driven, {"cpu", "plain"});
        QVERIFY(race(driven, "Race") && race(driven, "Sweep"));
        const auto* const chart = driven.find<SweepChart>("Sweep chart");
        QCOMPARE(column(driven, RaceTable::Name).size(), 3); // No heading stands over an empty section.
        QVERIFY(!driven.text("Sweep caption").contains("H100"));
        tickOnly(driven, {"cpu"});
        QCOMPARE(column(driven, RaceTable::Name).mid(1), QStringList{"cpu"});
        QCOMPARE(chart->lines().size(), 1U);
        VERIFY_CONTAINS(driven.find<RaceTable>("Race results")->item(1, RaceTable::Name)->toolTip(), "cpu: ");
        tickOnly(driven, {});
        QVERIFY(column(driven, RaceTable::Name).isEmpty() && chart->lines().empty());
        tickOnly(driven, {"plain"});
        QCOMPARE(column(driven, RaceTable::Name).mid(1), QStringList{"plain"});
        driven.trigger("h100-trish");
        QVERIFY(driven.find<QCheckBox>("trish")->isChecked() && column(driven, RaceTable::Name).contains("trish"));
    }

    void aRaceStartsInSight() {
        DrivenWindow driven;
        QVERIFY(show(driven));
        auto* const table = driven.find<RaceTable>("Race results");
        table->scrollToBottom();
        QVERIFY(table->rowAt(0) > 0);
        driven.click("Race");
        QCOMPARE(table->rowAt(0), 0);
    }

    void noTwoMethodsLookAlike() {
        std::vector<LineStyle> styles;
        for (const Method* const method : allMethods()) {
            QVERIFY2(std::ranges::count(styles, lineStyleOf(method->id())) == 0, method->id().c_str());
            styles.push_back(lineStyleOf(method->id()));
        }
    }

    void everyLineIsNamedAndCanBeSingledOut() {
        DrivenWindow driven;
        driven.window.resize(1024, 640);
        QVERIFY(show(driven));
        auto* const chart = driven.find<SweepChart>("Sweep chart");
        QCOMPARE(chart->lines().size(), 6U);
        driven.click("All lines");
        const std::vector<QRectF> legend = chart->legend();
        QVERIFY(legend.size() > 12 && legend.back().left() > legend.front().left());
        for (std::size_t index = 0; index < legend.size(); ++index) {
            QVERIFY(QRectF(chart->rect()).contains(legend[index]));
            QVERIFY(legend[index].height() >= chart->fontMetrics().height());
            DrivenWindow::mouse(chart->viewport(), QEvent::MouseMove, legend[index].center().toPoint());
            QCOMPARE(chart->singledOut(), chart->lines()[index].data.name);
        }
        QTest::keyClick(chart, Qt::Key_Up);
        QCOMPARE(chart->singledOut(), chart->lines()[legend.size() - 2].data.name);
        VERIFY_CONTAINS(chart->accessibleDescription(), " GB/s at 256");
        DrivenWindow::mouse(chart->viewport(), QEvent::MouseMove, {1, 1});
        QVERIFY(chart->singledOut().empty());
    }

    void whatNeedsACardSaysSo() {
        DrivenWindow driven;
        QVERIFY(show(driven));
        driven.click("Copies");
        QVERIFY(!driven.find<QPushButton>("Sweep")->isEnabled());
        VERIFY_CONTAINS(driven.find<QPushButton>("Sweep")->toolTip(), "no GPU");
        driven.trigger("Sweep");
        VERIFY_CONTAINS(driven.text("Message"), "This sweep needs an NVIDIA card");
        tickOnly(driven, {"lanes"});
        driven.click("Race");
        QVERIFY(!driven.comparison.isRacing());
        VERIFY_CONTAINS(driven.text("Message"), "Tick cpu");
    }

    void itFitsASmallScreen() {
        DrivenWindow driven;
        QVERIFY(show(driven));
        driven.trigger("h100-ladder");
        driven.click("End to end");
        QVERIFY(driven.find<QLabel>("Phases")->isVisible());
        QCoreApplication::processEvents();
        const QSize least = driven.window.compare().minimumSizeHint();
        const QSize around = driven.window.size() - driven.window.compare().size();
        QCOMPARE((least + around).expandedTo({1024, 640}), QSize(1024, 640));
    }

    void aRaceCanBeCancelledOrClosedOn() {
        DrivenWindow driven;
        driven.pick("Size", "4 GiB");
        driven.find<QAction>("Race")->trigger();
        QVERIFY(driven.comparison.isRacing());
        driven.click("Race"); // It reads Cancel now.
        QVERIFY(!driven.comparison.isRacing() && driven.comparison.run() == nullptr);
        driven.click("Race");
        QVERIFY(driven.window.close() && !driven.comparison.isRacing());
    }

    void runsAreSavedExportedAndLoaded() {
        DrivenWindow driven;
        driven.pick("Size", "1 MiB");
        QVERIFY(race(driven, "Race"));
        const QStringList speeds = column(driven, RaceTable::Speed).mid(1, 3);
        for (const char* const name : {"run.json", "run.csv", "run.png"}) {
            driven.window.compare().save(qt(m_folder.path(name)));
        }
        QVERIFY(QImage(qt(m_folder.path("run.png"))).width() > 1000);
        driven.window.compare().load(qt(m_folder.path("run.csv")));
        VERIFY_CONTAINS(driven.text("Message"), "not a saved run");
        driven.window.compare().load(qt(m_folder.path("run.json")));
        QCOMPARE(column(driven, RaceTable::Speed).mid(1, 3), speeds);
        VERIFY_CONTAINS(column(driven, RaceTable::Name)[0], "Recorded on");
    }

    void everyRecordedRunOpensAndWasVerified() {
        DrivenWindow driven;
        QCOMPARE(Comparison::recordedRuns().size(), 9);
        for (const QString& path : Comparison::recordedRuns()) {
            driven.find<QAction>(QFileInfo(path).baseName())->trigger();
            QVERIFY(!driven.document.failure() && driven.comparison.run()->verified());
            VERIFY_CONTAINS(column(driven, RaceTable::Name)[0],
                            path.contains("cpu") ? "Recorded on Intel" : "Recorded on NVIDIA H100");
        }
    }

    void syntheticDataOpensLikeAFile() {
        DrivenWindow driven;
        driven.find<QAction>("Open Synthetic…")->trigger();
        driven.pick("Distribution", "darts");
        driven.pick("Of type", "f32");
        driven.find<Select>("Samples")->setCurrentText("1M");
        driven.click("Generate");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted"), QStringList{"1,048,576"});
        VERIFY_CONTAINS(driven.text("Message"), "π ≈ 3.1");
        driven.open(m_folder.write("equal.bin", Bytes(999)));
        driven.pick("Method", "racy");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Caveat"), "Unreliable");
    }

private:
    static bool settle(DrivenWindow& driven) {
        return DrivenWindow::waitUntil(
            driven.comparison, [&] { return !driven.comparison.isRacing() && !driven.comparison.isReadingRecorded(); });
    }

    static bool race(DrivenWindow& driven, const QString& action) {
        if (!driven.awaitCards()) {
            return false;
        }
        driven.trigger(action);
        return settle(driven);
    }

    /// With the recorded figures, where there is no card.
    static bool show(DrivenWindow& driven) { return race(driven, "Compare"); }

    static void tickOnly(const DrivenWindow& driven, const QStringList& methods) {
        for (QCheckBox* const box : driven.window.compare().findChildren<QCheckBox*>()) {
            box->setChecked(methods.contains(box->text()));
        }
    }

    static QStringList column(const DrivenWindow& driven, RaceTable::Column which) {
        const auto* const table = driven.find<RaceTable>("Race results");
        QStringList texts;
        for (int row = 0; row < table->rowCount(); ++row) {
            texts += table->item(row, which) != nullptr ? table->item(row, which)->text() : "";
        }
        return texts;
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(compare, CompareTest)
#include "compare_test.moc"
