// What users have saved must open whole in every later version. The files in tests/saved are never rewritten.
#include "engine/report/count_json.h"
#include "engine/saved/result.h"
#include "engine/saved/run.h"
#include "tests/support/opening.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class SavedTest : public QObject {
    Q_OBJECT

private slots:
    void aResultOpensWhole() {
        const Result result = loadResult(fileWith("result.json", sample("result-1.json")).path);
        QVERIFY(std::ranges::equal(result.histogram.counters(0), std::vector<std::uint64_t>{1, 2, 0, 0, 1, 0, 0}));
        QVERIFY(result.histogram.bins() == BinSpec::even(2, 0.5, 2.5));
        QCOMPARE(static_cast<double>(result.analysis->profiles[0].percentiles[medianIndex]), 1.5);
        QCOMPARE(result.analysis->findings.at(0).title, "1 sample is NaN");
        std::string again = countJson(result, {0});
        for (const std::string added : {R"("ignored":0,)", R"("mean_remainder":0.0,)"}) {
            again.erase(again.find(added), added.size());
        }
        QCOMPARE(again.substr(again.find("\"findings\"")),
                 sample("result-1.json").substr(sample("result-1.json").find("\"findings\"")));
    }

    void aMissingFieldIsNamed() {
        for (const char* const key : {"schema", "type", "name", "samples", "edges", "counts", "nan", "min", "max_index",
                                      "stddev", "99", "title", "pages"}) {
            std::string text = sample("result-1.json");
            text.insert(text.rfind('"' + std::string(key) + "\":") + 1, "no_");
            VERIFY_CONTAINS(messageOf<FileError>([&] { loadResult(fileWith("result.json", text).path); }),
                            "'" + QString(key) + "'");
        }
    }

    void aResultWithoutAnalysisGetsOneFromItsCounts() {
        const Result result = loadResult(fileWith("result.json", sample("result-1-without-analysis.json")).path);
        QCOMPARE(result.histogram.samples(0), 5U);
        QCOMPARE(result.notices.size(), 1U);
        QCOMPARE(static_cast<double>(result.analysis->profiles[0].percentiles[medianIndex]), 2.0);
    }

    void aRunOpensWhole() {
        QCOMPARE(benchJson(parseBenchJson(sample("run-1.json"), "run.json")), sample("run-1.json"));
    }

private:
    static std::string sample(const QString& name) {
        QFile file(":/saved/" + name);
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(saved, SavedTest)
#include "saved_test.moc"
