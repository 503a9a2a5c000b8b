// A card that fails at each of its calls in turn.
#include "engine/run/registry.h"
#include "tests/support/files.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

#include <atomic>

namespace warptally::tests {

/// Which calls fail, and what the card saw. Uploads come from several threads.
struct Faults {
    unsigned first = 0;
    bool lasting = false; ///< As after a kernel has crashed. Otherwise one call fails, as when memory is short.
    std::atomic<unsigned> calls = 0;
    std::atomic<unsigned> allocations = 0;
    std::atomic<unsigned> launches = 0;
    bool leaked = false;

    bool struck() const { return calls > first; }

    void pass() {
        if (const unsigned call = calls++; call == first || (lasting && call > first)) {
            throw DeviceError("The card was made to fail.");
        }
    }
};

class FailingCard final : public kernels::emulator::EmulatedDevice {
public:
    explicit FailingCard(Faults& faults)
        : EmulatedDevice(cardWithMemory(cardBytes)(0)->properties()), m_faults(faults) {
        m_faults.pass();
    }
    ~FailingCard() override { m_faults.leaked = EmulatedDevice::freeBytes() != cardBytes; }

    static CardOpener opener(Faults& faults) {
        return [&faults](int /*index*/) { return std::make_unique<FailingCard>(faults); };
    }

    void run(const LaunchPlan& plan, const std::function<void()>& kernel) override {
        ++m_faults.launches;
        m_faults.pass();
        EmulatedDevice::run(plan, kernel);
    }
    kernels::Buffer allocate(std::size_t bytes) override {
        ++m_faults.allocations;
        m_faults.pass();
        return EmulatedDevice::allocate(bytes);
    }
    kernels::Buffer allocatePinned(std::size_t bytes) override {
        m_faults.pass();
        return EmulatedDevice::allocatePinned(bytes);
    }
    void zero(void* target, std::size_t bytes) override {
        m_faults.pass();
        EmulatedDevice::zero(target, bytes);
    }
    /// The emulator's other copies, in both directions, come here too.
    void upload(void* target, const void* source, std::size_t bytes) override {
        m_faults.pass();
        EmulatedDevice::upload(target, source, bytes);
    }
    void finish() override { m_faults.pass(); }

private:
    static constexpr std::size_t cardBytes = 3'000'000;

    Faults& m_faults;
};

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void everyMethodFallsBackAtEveryCall() {
        const FileSource file{m_folder.write("bytes.bin", randomBytes(3000))};
        for (const Method* const method : allMethods()) {
            if (method->runsOn() != RunsOn::Cpu && method->info().reliable && method->id() != "cub") {
                failEachCall({file, {}, method->id()});
            }
        }
    }

    void everyPassFallsBackAtEveryCall() {
        const std::string path = m_folder.write("wide.bin", randomBytes(4800));
        failEachCall({FileSource{path, {.type = SampleType::U16}}});
        failEachCall({FileSource{path, {.type = SampleType::F32, .channels = 3}}});
        failEachCall({FileSource{path, {.type = SampleType::I64}}, {.edges = {-1e18, 0, 5, 1e17}}});
        failEachCall({Synthetic{Distribution::Normal, SampleType::F32, 1000}});
    }

    /// A failure then finds counts on the card, and the next chunk on its way.
    void aStreamedFileFallsBackAtEveryCall() {
        failEachCall({FileSource{m_folder.write("large.bin", randomBytes(2'500'000))}}, {true});
    }

    void aScriptThatInsistsOnTheCardGetsTheError() {
        const Request request{FileSource{m_folder.write("bytes.bin", randomBytes(3000))}, {}, "lanes"};
        for (unsigned first = 0;; ++first) {
            Faults faults{first};
            const QString message = messageOf<DeviceError>(
                [&] { Session(FallbackPolicy::Strict, FailingCard::opener(faults)).count(request); });
            QCOMPARE(message, faults.struck() ? "The card was made to fail." : "");
            QVERIFY(!faults.leaked);
            if (!faults.struck()) {
                QVERIFY(faults.launches > 0);
                return;
            }
        }
    }

private:
    static void failEachCall(const Request& request, std::initializer_list<bool> kinds = {false, true}) {
        const Result expected =
            Session(FallbackPolicy::Strict, noCard).count({request.source, request.bins, "reference"});
        for (const bool lasting : kinds) {
            for (unsigned first = 0; !QTest::currentTestFailed(); ++first) {
                Faults faults{first, lasting};
                countDespite(faults, request, expected);
                QVERIFY(!faults.leaked);
                if (!faults.struck()) {
                    QVERIFY(faults.allocations > 0 && faults.launches > 0);
                    break;
                }
            }
        }
    }

    static void countDespite(Faults& faults, const Request& request, const Result& expected) {
        const std::string where = request.method + ", failing at call " + std::to_string(faults.first);
        Session session(FallbackPolicy::Lenient, FailingCard::opener(faults));
        const Result result = session.count(request);
        QVERIFY2(result.histogram == expected.histogram, where.c_str());
        QCOMPARE(result.summaries.back().max.value().index, expected.summaries.back().max.value().index);
        QCOMPARE(result.execution.deviceName(), faults.struck() ? "CPU" : "Stand-in");
        if (!faults.struck()) {
            return;
        }
        QVERIFY2(!result.notices.empty(), where.c_str());
        QCOMPARE(result.notices.back().text, "Counted on the CPU instead. The card was made to fail.");

        // Nothing half done may be kept, and a card that has recovered is used again.
        const Result next = session.count(request);
        QVERIFY2(next.histogram == expected.histogram, where.c_str());
        QCOMPARE(next.execution.deviceName(), faults.lasting ? "CPU" : "Stand-in");
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(faults, FaultsTest)
#include "faults_test.moc"
