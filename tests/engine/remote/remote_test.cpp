// The engine over a pipe, and what crosses it.
#include "engine/remote/fields.h"
#include "engine/report/count_json.h"
#include "engine/run/local_engine.h"
#include "tests/support/opening.h"
#include "tests/support/piped_engine.h"

#include <fstream>

namespace warptally::tests {

class RemoteTest : public QObject {
    Q_OBJECT

private slots:
    void resultsAreThoseOfALocalRun_data() {
        QTest::addColumn<QString>("type");
        for (const char* const type : {"<u2", "<f2", "<i8", "<u8", "<f8"}) {
            QTest::newRow(type) << type;
        }
    }

    void resultsAreThoseOfALocalRun() {
        QFETCH(const QString, type);
        const Bytes noise = randomBytes(std::size_t{8} * 600);
        Request request{
            fileWith("noise.npy", npy(type.toStdString(), "3, 10, 20",
                                      {reinterpret_cast<const char*>(noise.data()), 600 * type.right(1).toUInt()}))};
        LocalEngine local(FallbackPolicy::Lenient, leaveCardAlone);
        const std::unique_ptr<Engine> remote = pipedEngine();
        const auto reportOf = [&](Engine& engine) {
            Result result = engine.count(request, {});
            result.analysis = std::make_shared<Analysis>(engine.analyze(result, {}));
            result.answers = engine.answer(result, {{0}, 3, thresholdRuleSpelt("40%")}, {});
            return countJson(result, {0});
        };
        QCOMPARE(reportOf(*remote), reportOf(local));
        request.bins.bins = 7; // Of 16 bits, these are made at this end.
        QCOMPARE(reportOf(*remote), reportOf(local));
    }

    void aQuestionAboutAMissingChannelIsRefused() {
        const std::unique_ptr<Engine> engine = pipedEngine();
        const Result result = engine->count({fileWith("one.npy", npy("<u4", "1, 2", packed({5, 6}, 4)))}, {});
        VERIFY_CONTAINS(messageOf<Error>([&] { engine->answer(result, {{1}, 3}, {}); }), "only 1 channel");
        VERIFY_CONTAINS(messageOf<Error>([&] { engine->thumbnail({result.whole, {}, {1}}, {}); }), "only 1 channel");
        QVERIFY(engine->answer(result, {{}, 3}, {}).top.empty());
    }

    void aSentFolderIsAsItIsHereNow() {
        const Folder folder;
        folder.write("a.xyz", Bytes(3));
        folder.write("b.npy", Bytes(5));
        std::filesystem::create_directory(folder.path("below"));
        const std::string below = folder.write("below/c.bin", Bytes(7));
        const std::unique_ptr<Engine> engine = pipedEngine();
        engine->connection()->setLocal(folder.path(""), true);
        Request request{FileSource{folder.path(""), {.forced = true}}};
        QCOMPARE(engine->count(request, {}).samples(0), 8U);
        QCOMPARE(engine->count({FileSource{below}}, {}).source.path, below);
        folder.write("a.xyz", Bytes(30));
        folder.write("new", Bytes(100));
        std::filesystem::remove(folder.path("b.npy"));
        ++request.reloads;
        QCOMPARE(engine->count(request, {}).samples(0), 130U);
    }

    void aSentStoreKeepsItsLinksAndAStreamIsCutToItsLength() {
        const Folder folder;
        const std::string store = folder.path("s.zarr");
        std::filesystem::create_directory(store);
        std::ofstream(store + "/.zarray")
            << R"({"zarr_format":2,"shape":[4],"chunks":[2],"dtype":"|u1","compressor":null,)"
            << R"("fill_value":0,"order":"C","filters":null})";
        folder.write("s.zarr/0", Bytes(2, std::byte{5}));
        std::filesystem::create_symlink("0", store + "/1");
        const std::unique_ptr<Engine> engine = pipedEngine();
        engine->connection()->sendEverything();
        QCOMPARE(engine->count({FileSource{store}}, {}).histogram.counts(0)[5], 4U);
        QVERIFY(engine->count({FileSource{"/dev/zero", {.forced = true, .length = 100}}}, {}).samples(0) == 100);
    }

    void aCancelledCountLeavesTheEngineFree() {
        const std::unique_ptr<Engine> engine = pipedEngine();
        std::stop_source stop;
        const Request endless{Synthetic{Distribution::Ramp, SampleType::U16, std::uint64_t{1} << 44}};
        QVERIFY(!attempt([&] {
            engine->count(endless, {stop.get_token(), [&](const Result&) { stop.request_stop(); }});
        }));
        QCOMPARE(engine->count({Synthetic{Distribution::Ramp, SampleType::U8, 500}}, {}).samples(0), 500U);
    }

    void whatKeepsItFromStartingIsTold_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("told");
        QTest::newRow("missing") << "PATH=/nowhere"
                                 << "warptally-cli was not found";
        QTest::newRow("old") << "exit 2;"
                             << "too old";
        QTest::newRow("no login") << "echo Denied >&2; exit 255;"
                                  << "ssh could not connect. Denied";
        QTest::newRow("nonsense") << R"(printf '\nWarpTally engine, protocol 1\n%020d' 9; read -r x;)"
                                  << "is not what warptally-cli does";
    }

    void whatKeepsItFromStartingIsTold() {
        QFETCH(const QString, before);
        QFETCH(const QString, told);
        VERIFY_CONTAINS(messageOf<Error>([&] { pipedEngine(before.toStdString())->cards({}); }), told);
    }

    /// Another order of fields would compile, and misread every other version.
    void aRequestHasTheBytesOfProtocolOne() {
        wire::Identities identities;
        wire::Writer out{identities};
        wire::put(out,
                  Request{SampleSource{"a", {PixelRegion{1, 2, 3, 4}, true}}, {.bins = 300}, "cpu", {{"k", 5}}, 6});
        QCOMPARE(QByteArray::fromStdString(out.bytes).toHex(' '),
                 "2b 01 0d 01 61 0a 01 04 01 02 03 04 01 02 00 00 0c 01 ac 02 00 00 00 00 00 00 00 00 00 03 63 70 75 "
                 "01 01 6b 05 01 06 00 00 00 00 00");
    }

    void fieldsMayBeMissingOrUnknownAtTheEnd() {
        wire::Identities identities;
        wire::Reader in(identities, "\x02\x07\x08\x05\x01\x02\x03\x04\x63");
        QVERIFY((wire::take<PixelRegion>(in) == PixelRegion{7, 8, 0, 0}));
        QVERIFY((wire::take<PixelRegion>(in) == PixelRegion{1, 2, 3, 4}) && in.bytes.empty());
    }

    void aResultWhosePartsDoNotFitIsRefused() {
        Result result = LocalEngine(FallbackPolicy::Strict, leaveCardAlone).count({SampleSource{"sunset"}}, {});
        result.summaries.pop_back();
        wire::Identities identities;
        wire::Writer out{identities};
        wire::put(out, result);
        wire::Reader in(identities, out.bytes);
        VERIFY_CONTAINS(messageOf<wire::Malformed>([&] { wire::take<Result>(in); }), "malformed");
    }

    void hostsComeFromTheConfigurationWithoutPatterns() {
        QCOMPARE(hostsIn("# Host no\r\nHost gpu \"lab\" *.org !x\r\n  HostName h\nhost=gpu -V b # c\n"),
                 (std::vector<std::string>{"gpu", "lab", "b"}));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(remote, RemoteTest)
#include "remote_test.moc"
