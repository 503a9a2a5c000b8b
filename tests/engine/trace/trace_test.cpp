// What traces say of the real kernels. Expected figures follow from the hardware's rules, worked out by hand.
#include "engine/core/errors.h"
#include "engine/learn/lesson.h"
#include "engine/learn/narration.h"
#include "engine/run/local_engine.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class TraceTest : public QObject {
    Q_OBJECT

    static TraceInput inputOf(const LessonInput& input) {
        LocalEngine engine(FallbackPolicy::Strict);
        return traceInputOf(engine, input);
    }

private slots:
    void everyKernelCountsThePhraseAlike() {
        const TraceInput phrase = inputOf({Phrase{"programming massively parallel processors"}});
        for (const std::string& kernel : traceableKernels()) {
            if (kernel == "racy" || kernel == tallestKernel || kernel == generateKernel) {
                continue;
            }
            const Trace trace({kernel}, phrase);
            std::vector<std::uint64_t> result = trace.resultAfter(trace.size() - 1);
            result.resize(7);
            QVERIFY2(result == (std::vector<std::uint64_t>{5, 5, 6, 10, 10, 1, 1}), kernel.c_str());
            QVERIFY2(trace.outcome().total.lostUpdates == 0 && !trace.outcome().retried, kernel.c_str());
        }
    }

    void racyLosesExactlyWhatTheTraceSays() {
        const Trace oneWarp(experiment("racy grid=1 block=32"), {Bytes(64)});
        QCOMPARE(oneWarp.outcome().total.lostUpdates, 62);
        QCOMPARE(narrate(oneWarp, oneWarp.firstCount()),
                 "32 lanes store 8 bytes each to 1 place in the result. 31 collide. 31 updates lost. 1 sector.");
        for (const Distribution distribution : allDistributions) {
            const Outcome outcome = explain(experiment("racy grid=2 block=256"), synthetic(distribution, 9000)).outcome;
            QCOMPARE(outcome.total.lostUpdates, 9000 - static_cast<std::int64_t>(outcome.histogram.value().samples(0)));
        }
    }

    void aWriteThatIsTriedAgainIsNotLost() {
        const Trace trace(experiment("podlozhnyuk256 tagged=1 grid=1 block=32"), {Bytes(512)});
        QVERIFY(trace.outcome().retried && trace.outcome().total.collisions > 0);
        QCOMPARE(trace.at(trace.size() / 2).soFar.lostUpdates, 0);
    }

    void trishMakesNoAtomicAndLanesNoConflict() {
        for (const Distribution distribution : allDistributions) {
            for (const std::uint64_t samples : {1, 100, 5003}) {
                const TraceInput traceInput = synthetic(distribution, samples);
                const Counters trish = explain({"trish"}, traceInput).outcome.total;
                QCOMPARE(trish.globalAtomics + trish.sharedAtomics, 0);
                Counters counting;
                explain(experiment("lanes copies=32"), traceInput, {},
                        [&](const Step& step, const Counters& cost, unsigned) {
                            counting +=
                                step.operation == Operation::Atomic && step.space == Space::Shared ? cost : Counters{};
                        });
                QCOMPARE(counting.sharedAtomics, static_cast<std::int64_t>(samples));
                QCOMPARE(counting.bankConflicts + counting.collisions, 0);
            }
        }
    }

    void adjacentBytesShareASector() {
        for (const auto& [run, sectors] : {std::pair("1", 1), {"2", 2}, {"32", 32}}) {
            const Trace trace(experiment(std::string("scalar grid=1 block=32 run=") + run), {randomBytes(1024)});
            const std::size_t read = trace.lastRead(trace.firstCount()).value();
            QCOMPARE(trace.costOf(read).sectors, sectors);
            QCOMPARE(trace.outcome().total.inputSectors, 32 * sectors);
        }
    }

    void conflictsAreExtraPassesOfTheBusiestBank() {
        const auto conflicts = [](unsigned bytes, unsigned strideBytes) {
            Step step{0, 0, {}, Operation::Load, Space::Shared, ~0U, bytes};
            for (unsigned lane = 0; lane < 32; ++lane) {
                step.addresses[lane] = std::uintptr_t{lane} * strideBytes;
            }
            return CostMeter().costOf(step, false).bankConflicts;
        };
        QCOMPARE(conflicts(4, 0), 0); // One word, broadcast.
        QCOMPARE(conflicts(4, 4), 0);
        QCOMPARE(conflicts(1, 1), 0);
        QCOMPARE(conflicts(4, 8), 1);
        QCOMPARE(conflicts(4, 128), 31);
        QCOMPARE(conflicts(4, 132), 0);
        QCOMPARE(conflicts(16, 16), 0);
        QCOMPARE(conflicts(8, 16), 2); // Each half of the warp takes two passes.
    }

    void barriersCountOnceABlockAndWordsKnowTheirBins() {
        const Trace trace(experiment("scalar grid=3 block=96"), {Bytes(500, std::byte{9})});
        QCOMPARE(trace.outcome().total.barriers, 6);
        QCOMPARE(trace.outcome().total.globalAtomics, 3);
        QCOMPARE(trace.slotAt(trace.at(trace.firstCount()).step, 36), 9U);
        QCOMPARE(trace.resultAfter(trace.firstCount()).at(9), 0U);
        std::uint64_t merged = 0;
        for (const auto& [block, counts] : trace.privateCountsAfter(trace.size() - 1)) {
            merged += counts.at(9);
        }
        QCOMPARE(merged, 500U);
        QCOMPARE(trace.privateCountsAfter(trace.firstCount()).at(0).at(9), 32U);
    }

    void aTraceRepeatsAndHasALimit() {
        const Trace first(experiment("shared block=128"), {randomBytes(3000)});
        const Trace second(experiment("shared block=128"), {randomBytes(3000)});
        QCOMPARE(first.size(), second.size());
        for (std::size_t index = 0; index < first.size(); ++index) {
            const Step& step = first.at(index).step;
            QVERIFY(step.warp == second.at(index).step.warp && step.addresses == second.at(index).step.addresses &&
                    step.after == second.at(index).step.after);
        }
        VERIFY_CONTAINS(messageOf<Declined>([] { Trace({"global"}, {Bytes(1 << 20)}); }), "more than 50,000 steps");
        VERIFY_CONTAINS(messageOf<Declined>([] { Trace({"cpu"}, {Bytes(9)}); }), "no kernel");
    }

    void theTallestBinIsTheFirstOfItsHeight() {
        Bytes data = randomBytes(300);
        data.insert(data.end(), 50, std::byte{200});
        std::erase(data, std::byte{77});
        data.insert(data.end(), std::ranges::count(data, std::byte{200}), std::byte{77});
        const Outcome outcome = explain({"tallest"}, {data}).outcome;
        QCOMPARE(outcome.tallestBin, 77U);
        QCOMPARE(outcome.total.lostUpdates, 0); // It stores at the shared offset that its input has in global memory.
    }

private:
    static Experiment experiment(const std::string& text) {
        const MethodConfig config = parseConfig(text);
        return {config.method, config.settings};
    }

    static TraceInput synthetic(Distribution distribution, std::uint64_t samples) {
        return inputOf({Synthetic{distribution, SampleType::U8, samples}, {.bins = 256}});
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(trace, TraceTest)
#include "trace_test.moc"
