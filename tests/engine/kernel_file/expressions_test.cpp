// The interpreter and the host compiler agree on random expressions. WARPTALLY_EXPRESSION_SEED picks others.
#include "engine/cpu/cpu_methods.h"
#include "kernels/emulator/emulated_device.h"
#include "tests/engine/kernel_file/random_expressions.h"
#include "tests/engine/kernel_file/specimens.h"
#include "tests/support/files.h"

#include <QProcess>

namespace warptally::tests {

class ExpressionsTest : public QObject {
    Q_OBJECT

    static constexpr unsigned expressions = 300;
    static constexpr unsigned threads = 64;

    /// Empty where it fails.
    QByteArray outputOf(const QString& program, const QStringList& arguments, const QByteArray& input) const {
        QProcess process;
        process.setWorkingDirectory(m_folder.path("").c_str());
        process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process.start(program, arguments);
        process.write(input);
        process.closeWriteChannel();
        return process.waitForFinished(-1) ? process.readAllStandardOutput() : QByteArray();
    }

    Folder m_folder;

private slots:
    void theyAgree_data() {
        const int first = qEnvironmentVariableIntValue("WARPTALLY_EXPRESSION_SEED");
        std::vector<std::pair<QString, QString>> rows;
        for (int seed = first; seed < first + 2; ++seed) {
            RandomExpressions random(seed);
            std::string text = expressionHelpers + std::string("F void all(U a, U b, U c, U* results) {\n");
            for (unsigned index = 0; index < expressions; ++index) {
                text += fmt::format("results[{}] = {};\n", index, random.next());
            }
            rows.emplace_back(QString("seed %1").arg(seed), QString::fromStdString(text + "}\n"));
        }
        addKernelRows(rows);
    }

    void theyAgree() {
        if (!QFile::exists(WARPTALLY_HOST_COMPILER)) {
            QSKIP("The compiler that built this is not here.");
        }
        FETCH_KERNEL
        std::mt19937_64 random(threads);
        std::vector<std::uint64_t> values(std::size_t{3} * threads);
        for (std::uint64_t& value : values) { // Of every size, and both signs.
            value = random();
            value = static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> random() % 64);
        }
        const QString host =
            QString("#include <stdio.h>\nint main() { U in[3], out[%1]; while (fread(in, 8, 3, stdin) == 3) {"
                    "all(in[0], in[1], in[2], out); fwrite(out, 8, %1, stdout); } }")
                .arg(expressions);
        outputOf(WARPTALLY_HOST_COMPILER, {"-w", "-ffp-contract=off", "-x", "c++", "-", "-o", "host"},
                 (source + host).toUtf8());
        const QByteArray expected = outputOf(m_folder.path("host").c_str(), {},
                                             {reinterpret_cast<const char*>(values.data()), 8 * std::ssize(values)});
        QCOMPARE(expected.size(), 8 * threads * expressions);

        const QString device =
            QString("// histogram: --type u64 --bins %1 --range 0:%1\n// launch: k<<<1, %2>>>(in, out)\n"
                    "__global__ void k(const U* in, U* out) { in += 3 * threadIdx.x; all(in[0], in[1], in[2], out + %3 "
                    "* threadIdx.x); }")
                .arg(2 * threads * expressions)
                .arg(threads)
                .arg(expressions);
        const CompiledKernel kernel(kernelFileWith(source + device), compiler);
        const kernels::ptx::Run run =
            kernel.emulate(std::as_bytes(std::span(values)), kernels::emulator::emulatedProperties(), {});
        QVERIFY2(run.problems.empty(), run.problems.empty() ? "" : run.problems[0].message.c_str());
        for (unsigned at = 0; at < threads * expressions; ++at) {
            const auto own = wordAt<std::uint64_t>(reinterpret_cast<const std::byte*>(run.counts.data()), at);
            const auto right = wordAt<std::uint64_t>(reinterpret_cast<const std::byte*>(expected.data()), at);
            if (own != right) {
                const std::uint64_t* const abc = &values[std::size_t{3} * (at / expressions)];
                QFAIL(fmt::format("{:#x} for {:#x}, with {:#x} {:#x} {:#x}: {}", own, right, abc[0], abc[1], abc[2],
                                  source.section(QString("results[%1] = ").arg(at % expressions), 1)
                                      .section('\n', 0, 0)
                                      .toStdString())
                          .c_str());
            }
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(expressions, ExpressionsTest)
#include "expressions_test.moc"
