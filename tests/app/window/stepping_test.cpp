// What is carried from one file to the next, or to a pinned file.
#include "tests/app/window/driven_window.h"

namespace warptally::tests {

/// Calls a function before each event of the program.
class EventWatch : public QObject {
public:
    explicit EventWatch(std::function<void()> look) : m_look(std::move(look)) { qApp->installEventFilter(this); }

private:
    bool eventFilter(QObject* /*receiver*/, QEvent* /*event*/) override {
        m_look();
        return false;
    }

    std::function<void()> m_look;
};

class SteppingTest : public QObject {
    Q_OBJECT

private slots:
    void nextKeepsTheSettingsAndReloadRecounts() {
        const Folder folder;
        writePng(folder.path("2.png"), {2, 2, 8, 0, {1, 2, 3, 4}});
        folder.write("3.png", randomBytes(9));
        folder.write("4.txt", {});
        writePng(folder.path("10.png"), {2, 2, 8, 0, {5, 6, 7, 8}});
        writePng(folder.path("11.png"), {1, 1, 8, 0, {9}});
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.path("2.png")));
        driven.type("Bins", "4");
        driven.type("Region", "1, 0, 1, 2");
        QVERIFY(driven.settle());
        for (const char* const name : {"2.png", "10.png"}) { // The damaged one is reported, and then passed.
            driven.trigger("Next in Folder");
            QVERIFY(driven.settle());
            QCOMPARE(driven.text("Name"), name);
        }
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"7"});
        QCOMPARE(driven.document.result()->histogram.bins().size(), 4U);
        driven.trigger("Next in Folder");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("Message"), "The region does not suit this file");
        writePng(folder.path("11.png"), {3, 1, 8, 0, {20, 30, 40}});
        driven.trigger("Reload");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"30"});
        auto* const table = driven.find<FactTable>("Statistics");
        QTest::mouseClick(table, Qt::LeftButton, {}, table->rectOf("Maximum", 1).center());
        QCOMPARE(driven.text("Caption"), "x 2, y 0");
    }

    void anotherFileIsReadByTheSameColumn() {
        const Folder folder;
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.writeText("1.csv", "depth,heat\n1.5,50\n2.5,60\n")));
        driven.chooseFile("Pin a File…", folder.writeText("2.csv", "heat,depth\n70,3.5\n80,4.25\n90,9\n"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Median"), (QStringList{"2", "4.25"}));
        driven.click("Remove 2.csv, depth");
        driven.chooseFile("Pin a File…", folder.writeText("3.csv", "age,mass\n1,2\n3,4\n"));
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(driven.text("About the pins"), "3.csv, age: The choice of 'depth' does not suit");
        driven.trigger("Remove Pins");
        QVERIFY(driven.settle());
        driven.trigger("Next in Folder");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"9"});
        QVERIFY(driven.openAndSettle(folder.writeText("4.csv", "2019,2020\n1.5,50.5\n2.5,60.5\n")));
        driven.chooseFile("Pin a File…", folder.writeText("5.csv", "2018,2019\n70.5,3.5\n80.5,4.5\n"));
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Median"), (QStringList{"2", "4"}));
    }

    void aPinIsAtWorkUntilItsLastFigureIsOnShow() {
        const Folder folder;
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(folder.writeText("1.csv", "depth\n1.5\n2.5\n")));
        driven.chooseFile("Pin a File…", folder.writeText("2.csv", "depth\n1.75\n2.125\n2.25\n"));
        QSet<QString> shownAtRest;
        const auto look = [&] {
            if (!driven.window.explore().isWorking()) {
                shownAtRest += driven.values("Statistics", "Median").join(" and ");
            }
        };
        const EventWatch watch(look);
        QVERIFY(driven.settle());
        look();
        QCOMPARE(shownAtRest.values(), QStringList{"2 and 2.125"});
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(stepping, SteppingTest)
#include "stepping_test.moc"
