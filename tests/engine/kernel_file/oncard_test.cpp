// Kernel files on a real card, and the process that they run in.
#include "engine/core/errors.h"
#include "engine/kernel_file/card_process.h"
#include "engine/kernel_file/kernel_method.h"
#include "engine/measure/race.h"
#include "kernels/runtime/cards.h"
#include "tests/engine/kernel_file/specimens.h"

namespace warptally::tests {

class OnCardTest : public QObject {
    Q_OBJECT

    static BenchRun raceOf(const Judgement& judgement, const RaceCard& card) {
        const KernelHistogram& histogram = judgement.kernel->file().histogram;
        Synthetic data = syntheticFor(histogram);
        data.samples = 3'000'001;
        return race({{data, optionsFor(histogram.bins), {{addKernelMethod("mine.cu", judgement)}, {"auto"}}}},
                    {.runs = 3, .secondsPerRun = 9}, card);
    }

private slots:
    void aChildThatDoesNotEndIsStopped() {
        platform::ChildProcess child({{platform::findProgram("sleep"), "1000"}});
        child.allow(std::chrono::milliseconds(20));
        QVERIFY(!messageOf<platform::ChildProcess::TimedOut>([&] { child.succeeded(); }).isEmpty());
    }

    void theChildsFailureIsAnError() {
        const CompiledKernel kernel(kernelFileWith(kernelsIn("right.txt").at(0).second), findCompiler());
        VERIFY_CONTAINS(messageOf<DeviceError>([&] { CardProcess(kernel, {.name = {}, .index = 999}, {}); }),
                        "failed on the card");
    }

    void theCardGivesTheEmulatorsCounts_data() { addKernelRows(kernelsIn("right.txt")); }
    void theCardGivesTheEmulatorsCounts() {
        const kernels::CardList list = kernels::listCards();
        if (list.cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        FETCH_KERNEL
        const Judgement judgement = judgeKernel(kernelFileWith(source), {}, compiler);
        QCOMPARE(problemsOf(judgement), "");
        CardProcess process(*judgement.kernel, list.cards[0], {});
        for (const Trial& trial : {Trial{1}, {1031, Trial::Runs}, {20'011}}) {
            const TraceInput input = inputOf(trial, judgement.kernel->file().histogram);
            process.upload(0, input.data);
            QCOMPARE(process.run(0).counts, judgement.kernel->emulate(input.data, list.cards[0], {}).counts);
        }
    }

    void aRaceVerifiesIt_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<int>("verdict");
        QTest::newRow("right") << "" << int(Verdict::Exact);
        QTest::newRow("wrong on long input") << "n -= n > 2000000;" << int(Verdict::Differs);
        QTest::newRow("a fault on long input") << "if (n > 2000000) bins[1LL << 36] = 1;" << int(Verdict::NotRun);
    }

    void aRaceVerifiesIt() {
        const RaceCard card = openRaceCard([] { return kernels::openCard(0); });
        if (!card.device) {
            QSKIP("There is no NVIDIA card.");
        }
        QFETCH(const QString, change);
        const QString source = kernelsIn("right.txt").at(0).second.replace("assert(n > 0);", change);
        const std::vector<Row> rows =
            raceOf(judgeKernel(kernelFileWith(source), {}, findCompiler()), card).cases.at(0).rows;
        QTEST(int(rows.at(0).verdict), "verdict");
        QCOMPARE(rows.at(1).verdict, Verdict::Exact); // Our own context is sound afterwards.
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(oncard, OnCardTest)
#include "oncard_test.moc"
