// warptally-cli on a full disk, under signals, and with nobody reading.
#include "engine/io/platform.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QProcess>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace warptally::tests {

class InterruptionTest : public QObject {
    Q_OBJECT

    /// Ample on a busy machine. The work that it cuts short would take many minutes.
    static constexpr int promptMilliseconds = 5000;

private slots:
    void init() {
        m_folder = std::make_unique<Folder>();
        m_folder->writeSparse("endless.bin", std::uint64_t{1} << 42);
        m_folder->write("older", m_older);
    }

    void aFullDiskLeavesTheOlderFileWhole_data() {
        QTest::addColumn<QString>("call");
        QTest::newRow("count") << "count --sample sunset --format json -o older";
        QTest::newRow("generate") << "generate --samples 1M -o older";
    }

    void aFullDiskLeavesTheOlderFileWhole() {
        QFETCH(const QString, call);
        QProcess process;
        start(process, call, [] { limitFiles(1000); });
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "older: it cannot be written");
        verifyUntouched();
    }

    void aFullStandardOutputIsAFailure() {
        QProcess process;
        process.setStandardOutputFile("/dev/full");
        start(process, "count older");
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "standard output: it cannot be written");
    }

    void aSignalEndsItAndLeavesTheOlderFileWhole_data() {
        QTest::addColumn<QString>("call");
        QTest::addColumn<int>("number");
        QTest::newRow("Ctrl-C in a count") << "count endless.bin -o older" << SIGINT;
        QTest::newRow("Ctrl-C in an export") << "generate --samples 1000G -o older" << SIGINT;
        QTest::newRow("a killed export") << "generate --samples 1000G -o older" << SIGKILL;
    }

    void aSignalEndsItAndLeavesTheOlderFileWhole() {
        QFETCH(const QString, call);
        QFETCH(const int, number);
        if (!platform::File::createUnnamed(m_folder->path(""))) {
            QSKIP("The temporary folder's file system has no unnamed files.");
        }
        QProcess process;
        start(process, call, [] { limitFiles(rlim_t{4} << 30); });
        QTRY_VERIFY_WITH_TIMEOUT(isAtWork(process), 60'000);
        QCOMPARE(::kill(static_cast<pid_t>(process.processId()), number), 0);
        verifyEndsBy(process, number);
        verifyUntouched();
    }

    void aClosedPipeEndsIt_data() {
        QTest::addColumn<QString>("call");
        QTest::newRow("before it writes") << "count endless.bin";
        QTest::newRow("while it writes") << "generate --samples 1000G -o -";
    }

    void aClosedPipeEndsIt() {
        QFETCH(const QString, call);
        std::array<int, 2> ends{};
        QCOMPARE(::pipe2(ends.data(), O_CLOEXEC), 0);
        QProcess process;
        start(process, call, [ends] { ::dup2(ends[1], STDOUT_FILENO); });
        ::close(ends[1]);
        ::close(ends[0]);
        verifyEndsBy(process, SIGPIPE);
        QCOMPARE(process.readAllStandardError(), "");
    }

    void aFinishedExportKeepsThePermissionsAndLeavesNothingElse() {
        namespace fs = std::filesystem;
        const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
        fs::permissions(m_folder->path("older"), secret);
        QProcess process;
        start(process, "generate --samples 5 -o older");
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(contentOf(m_folder->path("older")).size(), 5U);
        QVERIFY(fs::status(m_folder->path("older")).permissions() == secret);
        QCOMPARE(names(), (QStringList{"endless.bin", "older"}));
    }

private:
    static void limitFiles(rlim_t bytes) {
        const rlimit limit{bytes, bytes};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }

    void start(
        QProcess& process, const QString& call, const std::function<void()>& inChild = [] {}) const {
        process.setWorkingDirectory(m_folder->path("").c_str());
        process.setChildProcessModifier([inChild] {
            std::signal(SIGINT, SIG_DFL); // A shell has its background jobs ignore it.
            inChild();
        });
        process.start(QCoreApplication::applicationDirPath() + "/warptally-cli", call.split(' '));
        QVERIFY(process.waitForStarted(-1));
    }

    /// Whether it has a file of the folder open that is not empty: its input, or an export that has begun.
    bool isAtWork(const QProcess& process) const {
        namespace fs = std::filesystem;
        const std::string folder = fs::canonical(m_folder->path(""));
        std::error_code gone;
        for (const fs::directory_entry& open :
             fs::directory_iterator("/proc/" + std::to_string(process.processId()) + "/fd", gone)) {
            if (fs::read_symlink(open, gone).string().starts_with(folder) && fs::file_size(open, gone) > 0 && !gone) {
                return true;
            }
        }
        return false;
    }

    static void verifyEndsBy(QProcess& process, int number) {
        QVERIFY(process.waitForFinished(promptMilliseconds));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QCOMPARE(process.exitCode(), number);
    }

    QStringList names() const { return QDir(m_folder->path("").c_str()).entryList(QDir::Files | QDir::Hidden); }

    void verifyUntouched() const {
        QVERIFY(contentOf(m_folder->path("older")) == m_older);
        QCOMPARE(names(), (QStringList{"endless.bin", "older"}));
    }

    const Bytes m_older = randomBytes(5000);
    std::unique_ptr<Folder> m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(interruption, InterruptionTest)
#include "interruption_test.moc"
