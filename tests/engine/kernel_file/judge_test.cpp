// Right kernels pass, and a wrong one is told its cause and its lines, whichever compiler it gets.
#include "engine/kernel_file/kernel_method.h"
#include "engine/trace/trace.h"
#include "tests/engine/kernel_file/specimens.h"
#include "tests/support/counting.h"

#include <set>

namespace warptally::tests {

class JudgeTest : public QObject {
    Q_OBJECT

    static QString privatised() { return kernelsIn("right.txt").at(0).second; }

    static Judgement judged(const QString& source, const Assignment& assignment = {}) {
        return judgeKernel(kernelFileWith(source), assignment, findCompiler());
    }

    static QString adviceOn(const QString& launch, const QString& body) {
        QString titles;
        for (const Advice& advice :
             judged("// launch: k<<<" + launch +
                    ">>>(in, n, out)\n__global__ void k(const unsigned char* data, int n, unsigned* bins) {\n"
                    "int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
                    body + "}")
                 .advice) {
            titles += QString("%1 %2;").arg(advice.title.c_str()).arg(advice.line);
        }
        return titles;
    }

private slots:
    void aRightKernelGetsNoAlarm_data() { addKernelRows(kernelsIn("right.txt")); }
    void aRightKernelGetsNoAlarm() {
        FETCH_KERNEL
        QCOMPARE(problemsOf(judgeKernel(kernelFileWith(source), {}, compiler)), "");
    }

    void theCauseComesFirst_data() { addKernelRows(kernelsIn("wrong.txt")); }
    void theCauseComesFirst() {
        FETCH_KERNEL
        QFETCH(const QString, name);
        const Judgement judgement = judgeKernel(kernelFileWith(source), {}, compiler);
        QVERIFY(!judgement.passes());
        const Problem& first = judgement.problems.front();
        QVERIFY2(nameOf(first.kind) == name.section(':', 0, 0).toStdString(), qPrintable(problemsOf(judgement)));
        VERIFY_CONTAINS(QString::fromStdString(first.message), name.section(": ", 1));
        std::set<unsigned> marked{0};
        for (unsigned line = 1; const QString& text : source.split('\n')) {
            marked.insert(text.endsWith("// here") ? line : 0);
            ++line;
        }
        QVERIFY2((std::set{0U, first.line, first.otherLine}) == marked, qPrintable(problemsOf(judgement)));
    }

    void aProblemLeadsToItsStep() {
        const Judgement judgement = judged(kernelsIn("wrong.txt").at(0).second);
        const TriedProblem& race = judgement.problems.at(0);
        QCOMPARE(judgement.problems.size(), 2U); // The memory is not also called uninitialised.
        QCOMPARE(judgement.problems[1].kind, Problem::WrongCounts);
        const Trace trace({.kernel = "mine", .own = judgement.kernel}, inputOf(race.trial.value(), {}));
        QCOMPARE(trace.at(race.step.value()).step.site.line, race.line);
    }

    void countersAreThoseOfTheEmulator() {
        const Counters counters = judged(privatised(), {.measuredOn = {4096}}).costs.value().outcome.total;
        QCOMPARE(counters.sharedAtomics, 4096);
        QCOMPARE(counters.globalAtomics, 8 * 256);
        QCOMPARE(counters.inputSectors, 4096 / 32);
        QCOMPARE(counters.barriers, 8 * 2);
    }

    void anAssignmentSetsLimitsAndBins() {
        QVERIFY(judged(privatised(), {{{"global_atomics", 2048}}}).passes());
        QCOMPARE(judged(privatised(), {{{"global_atomics", 2047}}}).problems.at(0).kind, Problem::OverLimit);
        const KernelHistogram fixed{SampleType::U16, BinSpec::even(4, 0, 8, UpperEnd::Open)};
        QVERIFY(kernelFileOf("a.cu", "", fixed).histogram == fixed);
        QVERIFY(!kernelFileOf("a.cu", "// histogram: --type u16 --bins 4 --range 0:8", fixed).problem);
        QVERIFY(kernelFileOf("a.cu", "// histogram: --type u16 --bins 5 --range 0:8", fixed).problem.has_value());
    }

    void aRightKernelIsToldWhatLimitsIt() {
        QCOMPARE(adviceOn("(n + 63) / 64, 64", "if (i < n) atomicAdd(bins + data[i], 1);"),
                 "Global atomics 4;Narrow reads 4;");
        QCOMPARE(adviceOn("1, 32", "for (int k = i * (n / 32 + 1); k < min(n, (i + 1) * (n / 32 + 1)); ++k) "
                                   "atomicAdd(bins + data[k], 1);"),
                 "Global atomics 4;Too few blocks 1;Scattered reads 4;");
        const Judgement unclamped = judged(
            "// histogram: --type f32 --bins 10 --range -1:1\n// launch: k<<<n, 1>>>(in, out)\n"
            "__global__ void k(float* data, int* bins) { atomicAdd(bins + int((data[blockIdx.x] + 1) * 5), 1); }");
        QCOMPARE(unclamped.advice.at(0).title, "Rounding at the upper end");
        QCOMPARE(judged(privatised()).advice.back().title, "Bank conflicts");
    }

    void compilingHasLimitsAndCanBeCancelled() {
        QString bomb = "// launch: k<<<1, 1>>>()\n#define M0 1+\n";
        for (int level = 1; level < 40; ++level) {
            bomb += QString("#define M%1 M%2 M%2\n").arg(level).arg(level - 1);
        }
        const KernelFile file = kernelFileWith(bomb + "int x = M39 1;\n__global__ void k() {}\n");
        Compiler compiler = findCompiler();
        compiler.timeLimit = std::chrono::milliseconds(200);
        VERIFY_CONTAINS(problemsOf(judgeKernel(file, {}, compiler)), "is stopped");
        const std::stop_source cancel;
        cancel.request_stop();
        QVERIFY(!messageOf<Cancelled>([&] { judgeKernel(file, {}, findCompiler(), cancel.get_token()); }).isEmpty());
        compiler = findCompiler();
        compiler.memoryLimit = 1 << 20;
        VERIFY_CONTAINS(messageOf<Error>([&] { judgeKernel(kernelFileWith(privatised()), {}, compiler); }),
                        "does not work");
    }

    void samplesOutsideItsRangeNeverReachIt() {
        const std::string id = addKernelMethod(
            "global.cu",
            judged("// histogram: --type i16 --bins 4 --range 0:4\n// launch: k<<<n, 1>>>(in, out)\n"
                   "__global__ void k(short* data, int* bins) { atomicAdd(bins + data[blockIdx.x], 1); }"));
        QCOMPARE(id, "global.cu");
        Request request{rawFileOf(std::vector<std::int16_t>{-5, 0, 3, 4, 900, 1}, SampleType::I16),
                        {4, Interval{0, 4}}};
        std::get<FileSource>(request.source).raw.channels = 2;
        const Histogram expected = analyzedCount(request).histogram;
        request.method = id;
        request.emulate = true;
        QVERIFY(analyzedCount(request).histogram == expected);
        request.bins.bins = 2;
        VERIFY_CONTAINS(messageOf<Declined>([&] { analyzedCount(request); }), "4 bins");
    }

    void wrongCountsAreNeverAResult() {
        const QString sly = QString(privatised()).replace("assert(n > 0);", "n -= n == 5;");
        Request request{.source = rawFileOf(std::vector<std::uint8_t>(5), SampleType::U8), .emulate = true};
        request.method = addKernelMethod("sly.cu", judged(sly));
        VERIFY_CONTAINS(messageOf<Declined>([&] { analyzedCount(request); }), "wrongly");
        addKernelMethod("sly.cu", judged(kernelsIn("wrong.txt").at(0).second));
        VERIFY_CONTAINS(messageOf<Declined>([&] { analyzedCount(request); }), "has not passed");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(judge, JudgeTest)
#include "judge_test.moc"
