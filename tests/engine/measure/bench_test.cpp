#include "engine/measure/bench_input.h"
#include "engine/measure/presets.h"
#include "engine/measure/race.h"
#include "engine/measure/request_classes.h"
#include "engine/measure/sweep.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"
#include "engine/saved/run.h"
#include "tests/support/files.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void aMaximumOnTheLastEdgeGetsRoomForCub() {
        const std::vector<float> values{0, 0.5, 2};
        const SampleView samples{reinterpret_cast<const std::byte*>(values.data()), SampleType::F32, 1, values.size()};
        QVERIFY(withRoomForMaximum(BinSpec::even(4, 0, 2), samples) ==
                BinSpec::even(4, 0, 2 + 0x1p-20 + 0x1p-22, UpperEnd::Open));
        const auto end = static_cast<float>(withRoomForMaximum(BinSpec::even(4, -1000, 2), samples).value().high());
        QCOMPARE(static_cast<int>((2.0F + 1000) * (4 / (end + 1000))), 3); // As CUB works it out.
        QVERIFY(!withRoomForMaximum(BinSpec::even(4, 0, 3), samples));
    }

    void spreadIsMedianAndQuartiles() {
        const Spread spread = spreadOf({9, 1, 5, 3});
        QCOMPARE((std::vector{spread.lower, spread.median, spread.upper}), (std::vector{2.5, 4.0, 6.0}));
    }

    void aSeedDrawsTheCellsOfEachClass() {
        const auto edgesOf = [](std::uint64_t seed) {
            std::vector<std::size_t> sizes;
            for (const BenchCase& drawn : classCases(seed, 3)) {
                sizes.push_back(chooseBins(drawn.bins, std::get<Synthetic>(drawn.source).type).edges().size());
            }
            return sizes;
        };
        QVERIFY(edgesOf(1) == edgesOf(1) && edgesOf(1) != edgesOf(2));
        QCOMPARE(classCases(1, 3).size(), classCases(1, 0).size() + std::size_t{8} * 3);
    }

    void theWorstCellOfEachClassIsFoundAndSaved() {
        BenchRun run = race({syntheticCase(Distribution::Ramp, SampleType::U8, 1000, 0, {{"cpu"}})}, {2, 0}, {});
        const CaseResult pattern = run.cases.at(0);
        run.cases.clear();
        for (const auto& [name, slowness] : {std::pair("few", 2), {"few", 5}, {"few", 3}, {"many", 4}, {"", 9}}) {
            CaseResult& cell = run.cases.emplace_back(pattern);
            cell.requestClass = name;
            cell.ceiling = cell.rows.at(0);
            cell.rows.at(0).seconds.median *= slowness;
        }
        run = parseBenchJson(benchJson(run), "run.json");
        QVERIFY(worstOfEachClass(run) == (std::vector<const CaseResult*>{&run.cases.at(1), &run.cases.at(3)}));
    }

    void wrongCountsAreCaught() {
        const BinSpec bins = BinSpec::even(2, 0, 2);
        const Histogram expected(bins, {5, 5, 0, 1, 0, 0, 0});
        Row row;
        judge(row, true, Histogram(bins, {4, 6, 0, 0, 0, 0, 0}), expected);
        QCOMPARE(row.verdict, Verdict::Differs);
        VERIFY_CONTAINS(row.note.c_str(), "2 bins wrong, 1 sample missing");
        judge(row, false, expected, expected);
        QCOMPARE(row.verdict, Verdict::Unreliable); // Even when it is right by luck.
    }

    void aSlowMethodGetsAShareAndSaysSo() {
        const BenchRun run =
            race({syntheticCase(Distribution::Ramp, SampleType::U8, 4 << 20, 0, {{"cpu"}, {"lanes"}})}, {2, 0}, {});
        const CaseResult& benchCase = run.cases.at(0);
        QCOMPARE(benchCase.note, "");
        QCOMPARE(benchCase.rows[0].verdict, Verdict::Exact);
        VERIFY_CONTAINS(rowText(benchCase, benchCase.rows[0]).remark.c_str(), "Timed on the first 1 MiB");
        VERIFY_CONTAINS(benchCase.rows[1].note.c_str(), "needs an NVIDIA card");
    }

    void inputShrinksToWhatTheCardHolds() {
        const RaceCard card = openRaceCard([] { return cardWithMemory(200'000)(0); });
        BenchCase benchCase =
            syntheticCase(Distribution::Uniform, SampleType::U8, 1 << 30, 0, {{"lanes"}, {"racy"}, {"podlozhnyuk64"}});
        benchCase.region = StridedRegion{403, 3, 301};
        std::get<Synthetic>(benchCase.source).seed = 9;
        const CaseResult result = race({benchCase}, {1, 1}, card).cases.at(0);
        VERIFY_CONTAINS(result.note.c_str(), "of 1 GiB fit");
        VERIFY_CONTAINS(result.note.c_str(), "Seed 9 of threefry2x64");
        QCOMPARE(result.rows[0].verdict, Verdict::Exact);
        QCOMPARE(result.rows[1].verdict, Verdict::Unreliable);
        VERIFY_CONTAINS(result.rows[2].note.c_str(), "at most 64 bins");
    }

    void aSavedRunComesBackWhole() {
        const std::string path = m_folder.write("=1+1,\"x\".bin", randomBytes(999));
        const BenchRun run = race({{FileSource{path}, {}, {{"cpu", {{"threads", 1}}}, {"cub"}}}}, {3, 1}, {});
        const std::string json = benchJson(run);
        QCOMPARE(benchJson(parseBenchJson(json, "run.json")), json);
        QCOMPARE(benchJson(parseBenchJson("\xef\xbb\xbf" + json + "\r\n", "run.json")), json);
        VERIFY_CONTAINS(benchReport(run, ReportFormat::Csv).c_str(),
                        "\n\"'=1+1,\"\"x\"\".bin\",u8,1,256,false,999,cpu,threads=1,cpu,cpu,exact,999,3,");

        // Runs that were saved before these fields existed open whole.
        const QString older =
            QString::fromStdString(json).remove(R"(,"start_seconds":0.0)").remove(R"(,"shared_kb":0)");
        QVERIFY(!older.contains("start_seconds") && !older.contains("shared_kb"));
        QCOMPARE(benchJson(parseBenchJson(older.toStdString(), "run.json")), json);

        const auto refusal = [](const QString& text) {
            return messageOf<FileError>([&] { parseBenchJson(text.toStdString(), "run.json"); });
        };
        VERIFY_CONTAINS(refusal(QString::fromStdString(json).chopped(9)), "run.json: this is not a saved run");
        VERIFY_CONTAINS(refusal(QString::fromStdString(json).replace("\"bins\":256", "\"bins\":-1")), "out of range");
        VERIFY_CONTAINS(refusal(QString::fromStdString(json).replace("\"schema\":1", "\"schema\":2")), "later version");
        VERIFY_CONTAINS(refusal(R"({"schema": "1"})"), "must be number");
        VERIFY_CONTAINS(refusal(QString(100000, '[')), "too deeply");
    }

    void aSweepGivesALineForEachMethod() {
        const BenchCase base =
            syntheticCase(Distribution::Ramp, SampleType::U8, 1 << 16, 0, {{"cpu"}, {"reference"}, {"trish"}});
        const std::vector<SweepLine> lines = sweepLines(race(sweepCases(base, "bins"), {1, 1}, {}), "bins");
        QCOMPARE(lines.size(), 2U);
        QCOMPARE(lines[1].name, "reference");
        QCOMPARE(lines[1].points.back().label, "65,536");
        QVERIFY(sweepCases(base, "k").at(0).configs.back() == (MethodConfig{"trish", {{"k", 63}}}));
        VERIFY_CONTAINS(messageOf<UsageError>([&] { sweepCases(base, "copies"); }), "None of the chosen");
    }

    void presetsAskOnlyForWhatExists() {
        for (const std::string& name : presetNames()) {
            for (const BenchCase& benchCase : presetCases(name, true)) {
                QVERIFY(openSource(benchCase.source)->info().pixels > 0);
                std::ranges::for_each(benchCase.configs, [](const MethodConfig& config) {
                    methodNamed(config.method).validate(config.settings);
                });
            }
        }
        QCOMPARE(presetCases("alphabets", true).size(), 16U * 3);
    }

private:
    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(bench, BenchTest)
#include "bench_test.moc"
