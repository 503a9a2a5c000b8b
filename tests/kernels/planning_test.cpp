#include "engine/run/registry.h"
#include "kernels/emulator/emulated_device.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/lookup_plan.h"
#include "kernels/runtime/sample_rows.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class PlanningTest : public QObject {
    Q_OBJECT

private slots:
    void occupancyNamesItsLimit_data() {
        QTest::addColumn<unsigned>("threads");
        QTest::addColumn<unsigned>("sharedKilobytes");
        QTest::addColumn<unsigned>("registers");
        QTest::addColumn<unsigned>("blocks");
        QTest::addColumn<QString>("limit");
        QTest::newRow("threads") << 1024U << 32U << 32U << 2U << "threads";
        QTest::newRow("registers") << 1024U << 32U << 33U << 1U << "registers";
        QTest::newRow("shared, with the driver's share") << 64U << 16U << 32U << 13U << "shared memory";
        QTest::newRow("blocks") << 32U << 0U << 16U << 32U << "blocks";
        QTest::newRow("too large") << 32U << 228U << 16U << 0U << "shared memory";
    }

    void occupancyNamesItsLimit() {
        QFETCH(const unsigned, threads);
        QFETCH(const unsigned, sharedKilobytes);
        QFETCH(const unsigned, registers);
        const kernels::Occupancy occupancy = occupancyOf(kernels::emulator::emulatedProperties(),
                                                         {threads, std::size_t{sharedKilobytes} * 1024, registers});
        QTEST(occupancy.blocksPerSm, "blocks");
        QTEST(QString::fromStdString(occupancy.limitedBy), "limit");
    }

    void trishFillsFermiCards() {
        for (const auto& [sms, grid] :
             {std::pair{16U, 48U}, {15U, 45U}, {14U, 42U}, {4U, 12U}}) { // GTX 580, 480, M2050, 560M
            kernels::emulator::EmulatedDevice fermi(
                {"Fermi", 2, 0, sms, 1536, 8, 32768, 49152, 49152, 0, 0, 1 << 30, true});
            const LaunchPlan plan = methodNamed("trish")
                                        .start({SampleType::U8, 1, BinSpec::even(256, 0, 256), 1 << 30}, &fermi)
                                        ->plan()
                                        .launch;
            QCOMPARE(plan.grid, grid);
            QCOMPARE(plan.occupancy.share, 0.125);
            QCOMPARE(plan.occupancy.limitedBy, "shared memory");
        }
    }

    void plannerAgreesWithCuda() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        const std::unique_ptr<Device> card = kernels::openCard(0);
        int compared = 0;
        for (const Method* const method : allMethods()) {
            const bool takesBlock = std::ranges::count(method->info().parameters, "block", &Parameter::name) != 0;
            for (const SampleType type : {SampleType::U8, SampleType::U16, SampleType::F32}) {
                for (const unsigned bins : {3, 64, 256, 1000, 5000, 12000}) {
                    for (const unsigned block : {32, 96, 192, 416, 1024}) {
                        const CountSpec spec{type, 1, BinSpec::even(bins, 0, 60000), 1U << 30,
                                             takesBlock ? Settings{{"block", block}} : Settings{}};
                        LaunchPlan plan;
                        messageOf<Declined>([&] { plan = method->start(spec, card.get())->plan().launch; });
                        if (plan.grid != 0) {
                            QCOMPARE(occupancyOf(card->properties(), plan.block).blocksPerSm,
                                     plan.occupancy.blocksPerSm);
                            ++compared;
                        }
                    }
                }
            }
        }
        QVERIFY(compared > 200);
    }

    void commonBinsGetTheCheapLookups() {
        using enum kernels::LookupKind;
        const auto lookup = [](SampleType type, const BinSpec& bins) {
            return planLookup(bins.thresholdsFor(type)).lookup;
        };
        QCOMPARE(lookup(SampleType::U8, BinSpec::even(256, 0, 256)).kind, ByValue);
        QCOMPARE(lookup(SampleType::U16, BinSpec::even(1000, 0, 10000)).kind, Linear);
        QCOMPARE(lookup(SampleType::U32, BinSpec::even(100000, 0, 100000)).kind, Linear);
        QCOMPARE(lookup(SampleType::F32, BinSpec::even(4096, 0, 1)).tolerance, 0.0F);
        for (const SampleType type : {SampleType::F16, SampleType::BF16, SampleType::F64}) {
            QCOMPARE(lookup(type, BinSpec::even(100, -1000, 3000)).kind, Guess);
        }
        QCOMPARE(lookup(SampleType::F32, BinSpec::even(100, -1000, 3000)).kind, GuessF32);
        QCOMPARE(lookup(SampleType::F64, BinSpec::even(100, 1e9, 1e9 + 1)).kind, Guess);
        QCOMPARE(lookup(SampleType::F32, BinSpec::even(4'000'000, -1, 3)).kind, GuessF32);
        QCOMPARE(lookup(SampleType::I64, BinSpec::even(128'256, 0, 128'256)).kind, Linear);
        QCOMPARE(lookup(SampleType::I16, BinSpec::even(4096, -100, 924)).kind, Linear);
        QCOMPARE(lookup(SampleType::F64, BinSpec::even(100, -1e308, 1e308)).kind, Search);
    }

    void autoClimbsTheLadderAsBinsGrow() {
        kernels::emulator::EmulatedDevice device;
        const auto picked = [&](SampleType type, unsigned bins, std::uint64_t samples) {
            const CountSpec spec{type, 1, BinSpec::even(bins, 0, bins), samples};
            return methodNamed("auto").start(spec, &device)->plan().method;
        };
        QCOMPARE(picked(SampleType::U16, 16384, 1 << 24), "lanes");
        QCOMPARE(picked(SampleType::U16, 65536, 1 << 24), "packed");
        QCOMPARE(picked(SampleType::I64, 128'256, 1 << 24), "packed");
        QCOMPARE(picked(SampleType::U32, 1 << 21, 1 << 24), "partitioned");
        QCOMPARE(picked(SampleType::U32, 1 << 20, 1000), "aggregated");
        device.capSharedMemory(48 << 10);
        QCOMPARE(picked(SampleType::U16, 16384, 1 << 24), "packed");
        QCOMPARE(picked(SampleType::U32, 400000, 1 << 24), "partitioned");
    }

    void piecesAreWholePixelsAndCoverEverything() {
        const std::array<std::byte, 1000> memory{};
        for (const std::uint64_t most : {7, 30, 61, 1000}) {
            std::uint64_t samples = 0;
            kernels::forEachPiece({memory.data(), 2, 3, 30, 5, 40}, most, [&](const kernels::SampleRows& piece) {
                QVERIFY(piece.size() <= most && piece.rowLength % 3 == 0);
                QCOMPARE(static_cast<std::uint64_t>(piece.data - memory.data()),
                         2 * (samples / 30 * 40 + samples % 30));
                samples += piece.size();
            });
            QCOMPARE(samples, 150U);
        }
    }

    void driverProblemsSayWhatToDo() {
        const auto problem = [](int driver, int runtime) {
            return QString::fromStdString(kernels::driverProblem({driver, runtime, {}}));
        };
        VERIFY_CONTAINS(problem(0, 0), "install the CUDA Toolkit");
        VERIFY_CONTAINS(problem(0, 13000), "No NVIDIA driver");
        VERIFY_CONTAINS(problem(12040, 13000), "too old: it supports CUDA 12.4, and this build needs 13.0");
        QCOMPARE(problem(12020, 12080), "");
    }

    void aFailedCardIsGivenARemedyThatCanWork() {
        using kernels::CardFailure;
        const auto problem = [](CardFailure failure, int capability) {
            return QString::fromStdString(kernels::cardProblem(failure, "uploading: no luck", capability));
        };
        VERIFY_CONTAINS(problem(CardFailure::NoCode, 61), "older than Turing");
        VERIFY_CONTAINS(problem(CardFailure::NoCode, 75), "Build again");
        VERIFY_CONTAINS(problem(CardFailure::PtxTooNew, 86), "Update the driver");
        VERIFY_CONTAINS(problem(CardFailure::Watchdog, 86), "Start the program again");
        VERIFY_CONTAINS(problem(CardFailure::ContextLost, 86), "uploading: no luck. Start the program again");
        VERIFY_CONTAINS(problem(CardFailure::Passing, 86), "uploading: no luck. Try again");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(planning, PlanningTest)
#include "planning_test.moc"
