// Arrays of more than two axes in the window.
#include "app/views/explore/data_view.h"
#include "tests/app/window/workbench.h"

#include <QSlider>

namespace warptally::tests {

class ArraysTest : public QObject, Workbench {
    Q_OBJECT

private slots:
    void eachFurtherAxisHasASlider_data() {
        QTest::addColumn<bool>("fortran");
        QTest::newRow("C") << false;
        QTest::newRow("Fortran") << true;
    }

    void eachFurtherAxisHasASlider() {
        QFETCH(const bool, fortran);
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(fileWith("a.npy", indexArray(fortran)).path));
        QCOMPARE(driven.find<DataView>("Preview")->image().size(), QSize(5, 4));
        driven.trigger("Go to Maximum");
        QVERIFY(driven.settle());
        QCOMPARE(driven.text("Caption"), "[1, 2, 3, 4]");
        QCOMPARE(driven.find<QSlider>("Axis 1 shown")->value(), 2);

        driven.find<QSlider>("Axis 0 shown")->setValue(0);
        QVERIFY(driven.settle());
        QCOMPARE(driven.inspection().thumbnails()[0]->samples.front(), 200);
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"1,234"});
        driven.type("Region", "0, 0, 2, 1");
        QVERIFY(driven.settle());
        VERIFY_CONTAINS(shell(copiedCommand(driven)), "12 samples from 0 to 1,201");

        driven.click("All pages");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"201"});
        driven.trigger("Next Page");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), QStringList{"1,001"});

        driven.pick("Channel axis", "1");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Maximum"), (QStringList{"1,034", "1,134", "1,234"}));
        VERIFY_CONTAINS(copied(driven, "Copy Command"), "--channel-axis 1");
    }

    void aTensorOfAModelTakesChannels() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(model({{"a", {0x3c00, 0x4000}}, {"b", {0}}})));
        QVERIFY(driven.find<Select>("Channels")->isVisible());
        driven.type("Channels", "2");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Statistics", "Mean"), (QStringList{"1", "2"}));
        driven.type("Channels", "3");
        QVERIFY(driven.settle());
        QVERIFY(driven.text("Message").startsWith("Channels: ") && !driven.text("Message").contains("--"));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(arrays, ArraysTest)
#include "arrays_test.moc"
