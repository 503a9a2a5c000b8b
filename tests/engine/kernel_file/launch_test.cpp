// The comment lines of a kernel file.
#include "engine/kernel_file/launch_line.h"
#include "tests/engine/kernel_file/specimens.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class LaunchTest : public QObject {
    Q_OBJECT

    static constexpr LaunchSizes sizes{1000, 256, 2};

    static std::optional<Problem::Kind> faultOf(const QString& line) {
        try {
            evaluateLaunch({line.toStdString(), 1}, sizes);
        } catch (const Fault& fault) {
            return fault.problem.kind;
        }
        return std::nullopt;
    }

private slots:
    void expressionsAreThoseOfC_data() {
        QTest::addColumn<int>("value");
        QTest::newRow("(n + 255) / 256") << 4;
        QTest::newRow("n - 10 - 1 + 2 * 3") << 995;
        QTest::newRow("n / 10 / 7 % 5") << 4;
        QTest::newRow("-7 / 2") << -3;
        QTest::newRow("max(1, min(n/1024, 2*sms))") << 1;
        QTest::newRow("bins * sizeof(unsigned short) + 0x10u") << 528;
        QTest::newRow("sizeof(unsigned long long int) + sizeof(short int)") << 10;
    }

    void expressionsAreThoseOfC() { QTEST(int(evaluateSize({QTest::currentDataTag(), 1}, sizes)), "value"); }

    void aLaunchHasExtentsAndArguments() {
        const LaunchCall call =
            evaluateLaunch({"a::k<4, int> <<<dim3(2, sms + 1), 64, bins>>>(out, -n, 0.5f);", 1}, sizes);
        QCOMPARE(call.kernel, "a::k<4, int>");
        QVERIFY((call.grid == std::array<std::int64_t, 3>{2, 3, 1}) && call.block[0] == 64 && call.sharedBytes == 256);
        QVERIFY(
            (call.arguments == std::vector<LaunchCall::Argument>{kernels::ptx::ResultArray, std::int64_t{-1000}, 0.5}));
    }

    void aWrongLineIsAProblem() {
        for (const QString& line :
             QStringList{"", "k", "k<<<1>>>()", "k<<<1, 1>>>(in", "k<<<N, 1>>>()", "k<<<1.5, 1>>>()", "k<<<1, 1>>>() x",
                         "k<<<1, 1>>>(in + 1)", "k; int x<<<1, 1>>>()", "k<<<" + QString(9999, '(')}) {
            QVERIFY2(faultOf(line) == Problem::Compile, qPrintable(line));
        }
        QVERIFY(faultOf("k<<<1 / (n - 1000), 1>>>()") == Problem::Launch);
        QVERIFY(faultOf("k<<<n * n * n * n * n * n * n, 1>>>()") == Problem::Launch);
    }

    void aFileReadsHoweverItWasSaved() {
        const std::string clean = "// launch: k\nx\n";
        for (const std::string& saved :
             {std::string("\xef\xbb\xbf// launch: k\r\nx\r\n"), std::string("// launch: k\rx\r"),
              "\xff\xfe" + std::string(reinterpret_cast<const char*>(u"// launch: k\nx\n"), 2 * clean.size())}) {
            QCOMPARE(readKernelText(fileWith("k.cu", saved).path), clean);
        }
        VERIFY_CONTAINS(messageOf<FileError>([] { readKernelText(fileWith("k.cu", std::string(300'000, ' ')).path); }),
                        "limit");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(launch, LaunchTest)
#include "launch_test.moc"
