#include "app/charts/sweep_chart.h"
#include "app/views/compare/compare_view.h"
#include "app/views/compare/race_table.h"
#include "tests/app/window/driven_window.h"

#include <QCheckBox>

namespace warptally::tests {

class CompareTest : public QObject {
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
        VERIFY_CONTAINS(column(driven, RaceTable::Speed)[6], "ms");
    }

    void aSweepKeepsMeasuredAndRecordedApart() {
        DrivenWindow driven;
        for (QCheckBox* const box : driven.window.findChildren<QCheckBox*>()) {
            box->setChecked(box->text() == "cpu" || box->text() == "trish");
        }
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
        QCOMPARE(Comparison::recordedRuns().size(), 8);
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
    static bool race(DrivenWindow& driven, const QString& action) {
        if (!DrivenWindow::waitUntil(driven.document, [&] { return driven.document.cards().has_value(); })) {
            return false;
        }
        driven.find<QAction>(action)->trigger();
        return DrivenWindow::waitUntil(driven.comparison, [&] { return !driven.comparison.isRacing(); });
    }

    static QStringList column(const DrivenWindow& driven, RaceTable::Column which) {
        const auto* const table = driven.find<RaceTable>("Race results");
        QStringList texts;
        for (int row = 0; row < table->rowCount(); ++row) {
            texts += table->item(row, which) != nullptr ? table->item(row, which)->text() : "";
        }
        return texts;
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(compare, CompareTest)
#include "compare_test.moc"
