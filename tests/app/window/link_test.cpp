// The window with its engine at the other end of a link.
#include "app/window/device_chooser.h"
#include "tests/app/window/workbench.h"

namespace warptally::tests {

class LinkTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    void aFileThereIsBrowsedAndOpened() {
        std::filesystem::create_directories(m_folder.path("home/scans"));
        photo("home/scans/a b'; $(c).png", 0);
        DrivenWindow driven(pipedEngine("echo Welcome; cd '" + m_folder.path("home") + "' &&"));
        driven.trigger("Open…");
        QTRY_COMPARE(driven.items("Files there"), (QStringList{"../", "scans/"}));
        driven.click("Open");
        QTRY_VERIFY(driven.items("Files there").value(1).startsWith("a b'; $(c).png"));
        driven.click("Open");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"128.3", "14.5", "50"}));
        QTRY_COMPARE(driven.text("Counting on"), "piped: No GPU · counting on the CPU");
    }

    void aFileHereIsSentOnceAndRemovedAfterwards() {
        const Folder there;
        const auto copies = [&] { return shell("find '" + qt(there.path("")) + "' -type f").count('\n'); };
        {
            DrivenWindow driven(pipedEngine("TMPDIR='" + there.path("") + "'"));
            const std::string path = m_folder.write("mine.bin", randomBytes(3 * mebibyte + 5));
            driven.window.openFile(qt(path));
            QVERIFY(driven.settle());
            driven.pick("Type", "u32");
            QVERIFY(driven.settle());
            QCOMPARE(driven.values("Samples", "Counted"), QStringList{"786,433"});
            QCOMPARE(driven.document.result()->source.path, path);
            m_folder.write("mine.bin", Bytes(9));
            driven.window.openFile(qt(path));
            QVERIFY(driven.settle());
            m_folder.write("mine.bin", Bytes(12));
            driven.window.openFile(qt(path));
            QVERIFY(driven.settle());
            QCOMPARE(driven.values("Samples", "Counted"), QStringList{"12"});
            QCOMPARE(copies(), 1);
        }
        QCOMPARE(copies(), 0);
    }

    void aLostLinkKeepsTheLastResultAndCanBeMadeAgain() {
        DrivenWindow driven(pipedEngine("echo $$ >'" + m_folder.path("pid") + "'; exec"));
        writePng(m_folder.path("deep.png"), {2, 2, 16, 0, {1, 2, 3, 4000}});
        QVERIFY(driven.openAndSettle(m_folder.path("deep.png")));
        shell("kill -KILL $(cat pid)");
        QTRY_COMPARE(driven.text("Counting on"), "piped: no link. This is the last result");
        VERIFY_CONTAINS(driven.text("Message"), "the link was lost");
        driven.type("Bins", "2"); // It follows from the counts of each value, which are here.
        QVERIFY(driven.settle() && !driven.document.failure());
        QCOMPARE(driven.chart()->barLayout().bars.at(0).heights, std::vector<double>{3});
        driven.type("Region", "0, 0, 2, 1");
        QVERIFY(driven.settle() && driven.document.failure());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"4,000"});

        driven.click("Reconnect");
        QVERIFY(driven.settle() && !driven.document.failure());
        driven.type("Region", "0, 0, 2, 1");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"2"});
    }

    void itSaysThatItIsWaitingAndWhatForAndCanBeClosedMeanwhile() {
        DrivenWindow driven(pipedEngine("echo 'job 7 queued' >&2; read -r never;"));
        QTRY_COMPARE(driven.text("Counting on"), "Waiting for piped… job 7 queued");
        driven.open(photo("queued.png", 0));
        QVERIFY(driven.document.isCounting() && driven.window.close());
    }

    void aDelayIsToldWhileItLasts() {
        const std::string neverWritten = m_folder.path("pipe");
        shell("mkfifo pipe");
        DrivenWindow here(thisMachine());
        here.document.open(FileSource{neverWritten});
        {
            const kernels::KernelLoad loading;
            QTRY_VERIFY(here.text("Status").contains("The driver is compiling"));
        }
        QTRY_COMPARE(here.text("Status"), "Working…");

        DrivenWindow there(pipedEngine("echo $$ >'" + m_folder.path("pid") + "'; exec"));
        QTRY_VERIFY(there.document.cards());
        there.document.open(FileSource{neverWritten});
        shell("echo 'Compiling.' >>/proc/$(cat pid)/fd/2");
        QTRY_COMPARE(there.text("Status"), "Working…   ·   Compiling.");
        shell("echo >>/proc/$(cat pid)/fd/2");
        QTRY_COMPARE(there.text("Status"), "Working…");
    }

    void theChooserAsksForAHostAndRefusesAnOption() {
        DrivenWindow driven;
        std::optional<Host> wanted;
        connect(&driven.window.devices(), &DeviceChooser::hostWanted, this, [&](const Host& host) { wanted = host; });
        driven.trigger("Connect To…");
        driven.find<Select>("Host")->setCurrentText("-oProxyCommand=x");
        driven.click("Connect");
        QVERIFY(!wanted);
        driven.find<Select>("Host")->setCurrentText("me@node");
        driven.find<QLineEdit>("Prefix")->setText("srun");
        driven.click("Connect");
        QVERIFY((wanted == Host{"me@node", "warptally-cli", "srun"}));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(link, LinkTest)
#include "link_test.moc"
