#include "tests/support/files.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void chunksAddUpOnEveryPath_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("method");
        for (const char* type : {"u8", "i16", "f32"}) {
            for (const char* method : {"auto", "cpu", "shared"}) {
                QTest::addRow("%s %s", type, method) << type << method;
            }
        }
    }

    /// The emulator's chunks are small, so this file takes several.
    void chunksAddUpOnEveryPath() {
        QFETCH(const QString, type);
        QFETCH(const QString, method);
        const FileSource file{m_folder.write("data.bin", randomBytes(300'000)),
                              {.type = sampleTypeNamed(type.toStdString()), .channels = 3}};
        Session session(FallbackPolicy::Lenient, noCard);
        for (const BinOptions& bins : {BinOptions{}, BinOptions{10, Interval{-5, 200}}}) {
            const Result expected = Session(FallbackPolicy::Strict).count({file, bins, "reference"});
            const Result result = session.count({file, bins, method.toStdString(), {}, {}, true});
            QVERIFY(result.histogram == expected.histogram);
            QCOMPARE(result.execution.emulated(), method != "cpu");
            QCOMPARE(result.summaries[2].max.value().index, expected.summaries[2].max.value().index);
            QCOMPARE(result.summaries[1].standardDeviation(), expected.summaries[1].standardDeviation());
        }
    }

    void aLargeFileStreamsThroughTheCard() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        const std::string path = m_folder.write("large.bin", randomBytes(150'000'001));
        for (const SampleType type : {SampleType::U8, SampleType::I16, SampleType::I32}) {
            const FileSource file{path, {.type = type, .offset = 1, .channels = 3}};
            const Result expected = Session(FallbackPolicy::Strict).count({file, {}, "cpu"});
            for (const FallbackPolicy policy : {FallbackPolicy::Strict, FallbackPolicy::Lenient}) {
                Session session(policy);
                for (const char* method : {"auto", "lanes", "shared"}) {
                    const Result result = session.count({file, {}, method, {}, 0});
                    QVERIFY(result.histogram == expected.histogram && result.execution.device);
                    QCOMPARE(result.summaries[1].min.value().index, expected.summaries[1].min.value().index);
                }
            }
        }
    }

    void theWindowCountsOnTheCardAndAScriptOnWhatFinishesFirst() {
        const Request request{smallFile()};
        QCOMPARE(Session(FallbackPolicy::Lenient, cardWithMemory(1 << 20)).count(request).execution.deviceName(),
                 "Stand-in");
        QCOMPARE(Session(FallbackPolicy::Strict, cardWithMemory(1 << 20)).count(request).execution.deviceName(), "CPU");
    }

    void residentDataIsNotReadAgain() {
        Session session(FallbackPolicy::Lenient, cardWithMemory(1 << 20));
        const FileSource file = smallFile();
        const Result first = session.count({file, {}, "lanes"});
        std::filesystem::resize_file(file.path, 0);
        std::filesystem::remove(file.path);
        QVERIFY(session.count({file, {}, "global"}).histogram == first.histogram);
        QVERIFY(session.count({file, {16}}).execution.rebinned);
    }

    void aRegionOfResidentDataIsCountedWhereItLies_data() {
        QTest::addColumn<SampleType>("type");
        QTest::addColumn<bool>("real");
        for (const SampleType type : {SampleType::U8, SampleType::I16, SampleType::F32, SampleType::U64}) {
            QTest::addRow("%s, stand-in", std::string(nameOf(type)).c_str()) << type << false;
            QTest::addRow("%s, card", std::string(nameOf(type)).c_str()) << type << true;
        }
    }

    void aRegionOfResidentDataIsCountedWhereItLies() {
        QFETCH(const SampleType, type);
        QFETCH(const bool, real);
        if (real && kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        const std::size_t pageBytes = std::size_t{37} * 23 * 3 * bytesOf(type);
        const Bytes both = randomBytes(2 * pageBytes);
        FileSource file{.path = m_folder.path("stack.tif"), .selection = {.allPages = true}};
        writeTiff(file.path, {{37, 23, type, 3, Bytes(both.begin(), both.begin() + std::ssize(both) / 2)},
                              {37, 23, type, 3, Bytes(both.begin() + std::ssize(both) / 2, both.end())}});
        Session session(FallbackPolicy::Lenient, real ? CardOpener(kernels::openCard) : cardWithMemory(1 << 24));
        const Result all = session.count({file});
        for (const PixelRegion region : {PixelRegion{5, 3, 29, 17}, {36, 0, 1, 23}, {0, 22, 37, 1}, {0, 0, 37, 23}}) {
            file.subset.roi = region;
            const Result expected = Session(FallbackPolicy::Strict).count({file, {}, "reference"});
            for (const char* method : {"auto", "shared"}) {
                const Result result = session.count({file, {}, method});
                QVERIFY(result.histogram == expected.histogram && result.execution.device);
                QCOMPARE(result.summaries[2].max.value().index, expected.summaries[2].max.value().index);
                QCOMPARE(result.execution.timing.upload, 0.0);
            }
        }
        QVERIFY(all.execution.timing.upload > 0);
        QVERIFY(session.count({withSubset(file, {})}).histogram == all.histogram);
    }

    void aSmallRegionOfManyPagesIsGathered() {
        FileSource file{.path = m_folder.path("many.tif"), .selection = {.allPages = true}};
        writeTiff(file.path, {40, {8, 8, SampleType::U8, 1, randomBytes(64)}});
        Session session(FallbackPolicy::Lenient, cardWithMemory(1 << 24));
        session.count({file});
        file.subset.roi = PixelRegion{1, 2, 3, 4};
        const Result result = session.count({file});
        QVERIFY(result.histogram == Session(FallbackPolicy::Strict).count({file, {}, "reference"}).histogram);
        QVERIFY(result.execution.device && result.execution.timing.upload > 0);
    }

    void slicesOfRowsCoverEachPixelOnce() {
        const Bytes bytes(70);
        const SampleView view{bytes.data(), SampleType::U8, 1, 7, 5, 14};
        for (const std::uint64_t most : {1, 3, 7, 10, 15, 99}) {
            for (std::uint64_t done = 0; done < view.pixels();) {
                const SampleView slice = view.slice(done, most);
                QCOMPARE(static_cast<std::uint64_t>(slice.data - view.data), done / 7 * 14 + done % 7);
                QVERIFY(slice.pixels() > 0 && slice.pixels() <= most && (slice.rows == 1 || slice.stride == 14));
                done += slice.pixels();
                QVERIFY(done <= view.pixels());
            }
        }
    }

    void aFileLargerThanTheCardStreamsThroughIt() {
        const Request request{
            FileSource{m_folder.write("large.bin", randomBytes(3'300'001)), {.type = SampleType::F32}}};
        const Result streamed = Session(FallbackPolicy::Lenient, cardWithMemory(3'000'000)).count(request);
        const Result expected = Session(FallbackPolicy::Strict, noCard).count(request);
        QCOMPARE(streamed.execution.deviceName(), "Stand-in");
        QVERIFY(streamed.histogram == expected.histogram);
        QCOMPARE(streamed.summaries[0].max.value().index, expected.summaries[0].max.value().index);
    }

    void thousandsOfChannelsAreCounted() {
        std::vector<std::uint16_t> samples(std::size_t{3} * 5000);
        std::iota(samples.begin(), samples.end(), 0);
        const FileSource file{m_folder.write("bands.bin", bytesFrom(samples)),
                              {.type = SampleType::U16, .channels = 5000}};
        const Result result = Session(FallbackPolicy::Lenient, noCard).count({file, {3, Interval{0, 15000}}});
        QVERIFY(std::ranges::equal(result.histogram.counts(4999), std::array{1U, 1U, 1U}));
        QCOMPARE(static_cast<double>(result.summaries[4999].mean), 9999.0);
    }

    void manyBandsNeedNoValueTable_data() {
        QTest::addColumn<SampleType>("type");
        QTest::newRow("i16") << SampleType::I16;
        QTest::newRow("f16") << SampleType::F16;
    }

    /// The last band, picked out by a stride, has a table.
    void manyBandsNeedNoValueTable() {
        QFETCH(const SampleType, type);
        const std::string path = m_folder.write("bands.bin", randomBytes(std::size_t{2} * 65 * 500));
        const FileSource all{path, {.type = type, .channels = 65}};
        const FileSource last{path, {.type = type, .offset = 128, .width = 1, .stride = 130}};
        const Result many = Session(FallbackPolicy::Strict).count({all, {.exact = true}});
        const Result one = Session(FallbackPolicy::Strict).count({last, {.exact = true}});
        QVERIFY(!many.values && one.values && many.exactValues);
        QVERIFY(std::ranges::equal(many.histogram.counters(64), one.values->binned(many.histogram.bins()).counters(0)));
        QVERIFY(analyzeData(many.countedData(), openSource(all), {}, {}).profiles[64].percentiles ==
                one.analysis->profiles[0].percentiles);
    }

    void aFileThatChangedIsReadAfresh() {
        Session session(FallbackPolicy::Lenient, noCard);
        QCOMPARE(session.count({smallFile()}).histogram.samples(0), 5000U);
        QCOMPARE(session.count({FileSource{m_folder.write("small.bin", Bytes(7))}}).histogram.samples(0), 7U);
    }

    void aFullCardFallsBackOrFails() {
        const Result result = Session(FallbackPolicy::Lenient, cardWithMemory(3000)).count({smallFile(), {}, "lanes"});
        QCOMPARE(result.execution.deviceName(), "CPU");
        QCOMPARE(result.histogram.samples(0), 5000U);
        VERIFY_CONTAINS(result.notices.back().text.c_str(),
                        "Counted on the CPU instead. The memory of Stand-in is full");
        VERIFY_CONTAINS(messageOf<DeviceError>([&] {
                            Session(FallbackPolicy::Strict, cardWithMemory(3000)).count({smallFile(), {}, "lanes"});
                        }),
                        "full");
    }

    void withNoCardAScriptIsDeclinedAndTheWindowEmulates() {
        const Request request{smallFile(), {}, "lanes"};
        const Diagnostic refusal = attempt([&] { Session(FallbackPolicy::Strict, noCard).count(request); }).value();
        QCOMPARE(refusal.kind, Diagnostic::Declined);
        QVERIFY(refusal.remedies.at(0) == Remedy{Option::Emulate});

        Session window(FallbackPolicy::Lenient, noCard);
        QVERIFY(window.count(request).execution.emulated());
        QCOMPARE(window.count({request.source}).execution.deviceName(), "CPU");

        const Request large{FileSource{m_folder.writeSparse("large.bin", 20 << 20)}, {}, "lanes", {}, {}, true};
        VERIFY_CONTAINS(messageOf<Declined>([&] { Session(FallbackPolicy::Strict, noCard).count(large); }),
                        "at most 16,777,216");
        VERIFY_CONTAINS(Session(FallbackPolicy::Lenient, noCard).count(large).notices.back().text.c_str(),
                        "auto instead");
    }

    void partialResultsGrowAndStopOnRequest() {
        for (const SampleType type : {SampleType::U8, SampleType::F32}) {
            const Request endless{
                FileSource{m_folder.writeSparse("endless.bin", std::uint64_t{1} << 40), {.type = type}}};
            std::stop_source stop;
            std::vector<Result> partials;
            const auto collect = [&](Result partial) {
                partials.push_back(std::move(partial));
                if (partials.size() == 2) {
                    stop.request_stop();
                }
            };
            QVERIFY(!messageOf<Cancelled>([&] {
                         Session(FallbackPolicy::Lenient, noCard).count(endless, {stop.get_token(), collect});
                     }).isEmpty());
            QCOMPARE(partials.size(), 2U);
            QCOMPARE(partials[0].stage, type == SampleType::U8 ? Stage::Counting : Stage::FindingRange);
            QVERIFY(partials[0].histogram.samples(0) > 0 && partials[0].progress < partials[1].progress);
        }
    }

private:
    FileSource smallFile() { return {m_folder.write("small.bin", randomBytes(5000))}; }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(session, SessionTest)
#include "session_test.moc"
