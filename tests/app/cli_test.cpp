// warptally-cli, from outside.
#include "tests/support/opening.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace warptally::tests {

class CliTest : public QObject {
    Q_OBJECT

    struct Outcome {
        int code;
        QString out;
        QString errors;

        QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
    };

private slots:
    void initTestCase() {
        m_folder.write("five.bin", bytesFrom(std::vector<std::uint8_t>{1, 1, 2, 9, 200}));
        m_folder.write("bad.png", randomBytes(50));
        m_folder.writeText("doubt.csv", "1,5\n");
    }

    void explainCountsInAllAndByLine() {
        const QString call = "explain five.bin --raw --method global";
        QCOMPARE(run(call + " --format json").json()["counters"].toObject()["global_atomics"].toInt(), 5);
        VERIFY_CONTAINS(run(call).out, "methods/global.cu:");
        VERIFY_CONTAINS(run("explain five.bin --raw --method cpu").errors, "no kernel to explain");
    }

    void anEdgeIsSpeltAlikeInBothOfItsBins() {
        const QString text = run("count five.bin --type f16 --length 4 --bins 3 --range 0.795:1.635").out;
        VERIFY_CONTAINS(text, "to 1.35 ");
        VERIFY_CONTAINS(text, " 1.35 to");
    }

    void textIsNotWrittenUnderTheNameOfAChart() {
        QCOMPARE(run("joint five.bin --raw --next -o pairs.png").code, 2);
        QVERIFY(!std::filesystem::exists(m_folder.path("pairs.png")));
    }

    void aRegionOfAnArrayIsARunUnlessPlanesAreAskedFor() {
        m_folder.writeText("cube.npy", npy("|u1", "2, 2, 3", "abcdefghijkl"));
        VERIFY_CONTAINS(run("count cube.npy --format json --page all --roi 1,0,5,1").out, R"("samples":5,"ignored")");
        VERIFY_CONTAINS(run("count cube.npy --format json --page each --roi 1,0,2,1").out, R"("samples":4,"ignored")");
    }

    void kernelFilesAreGradedARowEach() {
        const std::string right = "// launch: k<<<n, 1>>>(in, out)\n__global__ void k(unsigned char* in, int* out) { "
                                  "atomicAdd(out + in[blockIdx.x], 1); }";
        m_folder.writeText("=a.cu", right);
        const Outcome graded = run("kernel =a.cu absent.cu bad.png --format csv --samples 100");
        QCOMPARE(graded.code, 1);
        VERIFY_CONTAINS(graded.out, "\n'=a.cu,pass,,,,100,0,");
        QCOMPARE(graded.out.count(",fail,compile,"), 2);
        VERIFY_CONTAINS(run("kernel =a.cu --limit global_atomics=99 --samples 100 --format json").out, "over_limit");
        QCOMPARE(run("kernel =a.cu --limit atomics=1").code, 2);
        QCOMPARE(run("count five.bin --raw --kernel =a.cu --emulate --format csv").out,
                 run("count five.bin --raw --format csv").out);
        QCOMPARE(run("explain five.bin --raw --kernel =a.cu --format json")
                     .json()["counters"]
                     .toObject()["global_atomics"]
                     .toInt(),
                 5);
        VERIFY_CONTAINS(run("bench --kernel =a.cu --methods cpu --samples 1000 --runs 1").out, "=a");
    }

    void shardsMergeToTheWhole() {
        for (const QString bins : {"--bins 7 --range 0:100", "--exact"}) {
            const QString count = "count five.bin --raw " + bins;
            run(count + " --length 2 -o a.json");
            run(count + " --offset 5 -o empty.json");
            run(count + " --offset 2 -o b.json");
            QCOMPARE(run("merge a.json empty.json b.json --format csv").out, run(count + " --format csv").out);
            const Outcome merged = run("merge a.json b.json --format json");
            VERIFY_CONTAINS(merged.out, R"("min":1,"max":200,"min_index":0,"max_index":4,)");
            const QJsonObject channel = merged.json()["channels"].toArray().at(0).toObject();
            QCOMPARE(channel["mean"].toDouble(), 42.6);
            QCOMPARE(channel["stddev"].toDouble(), std::sqrt(40087.0 / 5 - 42.6 * 42.6));
        }
        run("count five.bin --raw --bins 8 --range 0:100 -o b.json");
        VERIFY_CONTAINS(run("merge a.json b.json").errors, "b.json: its bins differ from those of a.json");
        VERIFY_CONTAINS(run("merge five.bin").errors, "five.bin: this is not a saved result");
        QVERIFY(!run("merge b.json a.json -o a.json").errors.isEmpty());
    }

    void manyBandsKeepTheirPercentilesInAMerge() {
        std::vector<std::uint16_t> twoPixels(65, 1000);
        twoPixels.resize(130, 3000);
        m_folder.write("bands.bin", bytesFrom(twoPixels));
        run("count bands.bin --type u16 --channels 65 --exact -o bands.json");
        const Outcome merged = run("merge bands.json bands.json --bins 2 --format json");
        const QJsonObject last = merged.json()["channels"].toArray().at(64).toObject();
        QCOMPARE(last["median"].toDouble(), 2000);
        QCOMPARE(last["counts"].toArray(), (QJsonArray{2, 2}));
    }

    void jsonHasTheFixedNames() {
        const Outcome outcome = run("count five.bin --raw --bins 2 --range -2:4 --format json");
        QCOMPARE(outcome.errors, "");
        VERIFY_CONTAINS(
            outcome.out,
            R"("samples":5,"ignored":0,"edges":[-2,1,4],"counts":[0,3],"below":0,"above":2,"nan":0,"pos_inf":0,)"
            R"("neg_inf":0,"min":1,"max":200,"min_index":0,"max_index":4,"mean":42.6,)");
        QCOMPARE(outcome.json()["schema"].toInt(), 1);
        QCOMPARE(outcome.json()["method"].toString(), "cpu");
        VERIFY_CONTAINS(run("count five.bin --exact --format json").out, R"("values":[1,2,9,200],"counts":[2,1,1,1])");
        VERIFY_CONTAINS(run("count - --type u64 --format json", QByteArray(8, '\xff')).out,
                        R"("max":18446744073709551615,)");
        VERIFY_CONTAINS(run("count - --format json").out, R"("min":null,)");
    }

    void csvLosesNothing() {
        QCOMPARE(run("count five.bin --edges 0,1.5,10 --format csv").out,
                 "bin,low,high,count\n0,0,1.5,2\n1,1.5,10,2\nabove,,,1\n");
    }

    void textIsABarChart() {
        const QString text = run("count five.bin --bins 2 --range 0:8 --method lanes --emulate").out;
        VERIFY_CONTAINS(text, "lanes in the emulator, on the CPU: not timed");
        VERIFY_CONTAINS(text, "0 to 3  3  60.0%  " + QString(44, u'█') + "\n");
    }

    void namesCannotDriveTheTerminal() {
        m_folder.write("a\033[2Jb", {});
        VERIFY_CONTAINS(run("count a\033[2Jb").out, "a\\x1b[2Jb");
        VERIFY_CONTAINS(run("count absent\033").errors, "absent\\x1b");
    }

    void outputIsWholeOrAbsent() {
        QCOMPARE(run("count five.bin --raw -o out.csv").code, 0);
        const Bytes written = contentOf(m_folder.path("out.csv"));
        QCOMPARE(QString::fromUtf8(reinterpret_cast<const char*>(written.data()), 4), "bin,");
        QCOMPARE(run("count bad.png -o out.csv").code, 1);
        QVERIFY(contentOf(m_folder.path("out.csv")) == written);
        QVERIFY(QDir(m_folder.path("").c_str()).entryList({"*.part"}, QDir::Files | QDir::Hidden).isEmpty());
    }

    void failuresGetOneMessageAndTheirCode_data() {
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("naming");
        QTest::newRow("count absent") << 1 << "absent";
        QTest::newRow("count bad.png") << 1 << "--raw";
        QTest::newRow("count doubt.csv") << 1 << "--decimal comma";
        QTest::newRow("count five.bin --offset 9") << 1 << "--offset: 9 is past the end of five.bin";
        QTest::newRow("count five.bin -o five.bin") << 1 << "never altered";
        QTest::newRow("count five.bin --device 99") << 1 << "";
        QTest::newRow("count") << 2 << "FILE";
        QTest::newRow("count five.bin --bins 1e3") << 2 << "--bins";
        QTest::newRow("count five.bin --range 0,5:1") << 2 << "--range";
        QTest::newRow("count five.bin --channel blue") << 2 << "--channel";
        QTest::newRow("count five.bin --method lanes --set block=33") << 2 << "steps of 32";
        QTest::newRow("count five.bin --method lanes --emulate --set copies=3") << 2 << "copies";
        QTest::newRow("count five.bin --method cub --emulate") << 3 << "only on an NVIDIA card";
        QTest::newRow("count five.bin --type u16 --bins 100000 --method shared --emulate") << 3 << "shared memory";
        QTest::newRow("bench five.bin --methods quick") << 2 << "quick";
    }

    void failuresGetOneMessageAndTheirCode() {
        QFETCH(const QString, naming);
        const Outcome outcome = run(QTest::currentDataTag());
        QTEST(outcome.code, "code");
        VERIFY_CONTAINS(outcome.errors, naming);
        QCOMPARE(outcome.errors.count("warptally-cli: ") - outcome.errors.count("Only the CPU is timed"), 1);
        QCOMPARE(outcome.out, "");
    }

    void methodsAndDevicesAgree() {
        const bool hasCard = !run("devices --format json").json()["devices"].toArray().isEmpty();
        const QJsonArray methods = run("methods --format json").json()["methods"].toArray();
        QVERIFY(methods.size() >= 7);
        for (const QJsonValue method : methods) {
            QCOMPARE(method["available"].toBool(), hasCard || method["runs_on"] == "cpu");
            QCOMPARE(method["reason"].isString(), !method["available"].toBool());
        }
    }

    void racyIsMarkedInEveryFormat() {
        const QString call = "count five.bin --method racy --emulate --format ";
        VERIFY_CONTAINS(run(call + "text").out, "UNRELIABLE");
        VERIFY_CONTAINS(run(call + "csv").out, "count (unreliable)");
        VERIFY_CONTAINS(run(call + "json").out, R"("reliable":false)");
        QCOMPARE(run(call + "json").json()["channels"][0]["counts"][1].toInt(), 1); // Of two.
    }

    void generateWritesSamplesAndEstimatesPi() {
        QCOMPARE(run("generate -o ramp.bin --distribution ramp --type u16 --samples 5 --alphabet 3").code, 0);
        QVERIFY(contentOf(m_folder.path("ramp.bin")) == bytesFrom(std::vector<std::uint16_t>{0, 1, 2, 0, 1}));
        VERIFY_CONTAINS(run("generate -o darts.bin --distribution darts --type f32 --samples 1M").errors, "π ≈ 3.1");
    }

    void benchVerifiesWhatItTimes() {
        const QJsonValue benchCase =
            run("bench --samples 100K --methods cpu --runs 3 --format json").json()["heats"][1];
        QCOMPARE(benchCase["data"].toString(), "constant");
        QCOMPARE(benchCase["rows"][0]["counts"].toString(), "exact");
        QCOMPARE(benchCase["rows"][0]["runs"].toInt(), 3);
    }

private:
    Outcome run(const QString& arguments, const QByteArray& input = {}) const {
        QProcess process;
        process.setWorkingDirectory(m_folder.path("").c_str());
        process.start(QCoreApplication::applicationDirPath() + "/warptally-cli", arguments.split(' '));
        process.write(input);
        process.closeWriteChannel();
        const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(cli, CliTest)
#include "cli_test.moc"
