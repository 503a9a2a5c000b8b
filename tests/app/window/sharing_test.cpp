// What leaves the window: exports, copies and commands, in which names stay text.
#include "tests/app/window/workbench.h"

#include <QColorDialog>
#include <QSpinBox>
#include <QXmlStreamReader>

namespace warptally::tests {

class SharingTest : public QObject, private Workbench {
    Q_OBJECT

private slots:
    void howDoIGetThisIntoMyPaperOrScript() {
        DrivenWindow driven;
        const std::string input = photo("a'; b<b>&.png", 0);
        QVERIFY(driven.openAndSettle(input));
        driven.type("Region", "1, 2, 30, 20");
        driven.click("G");
        DrivenWindow::wheel(driven.chart()->viewport(), driven.barAt(8), 7);
        QVERIFY(driven.settle());
        const QString csv = exported(driven, "Counts as CSV…", "out.csv");
        VERIFY_CONTAINS(csv, ",8,9,30\n");
        QCOMPARE(shell(copiedCommand(driven) + " --format csv"), csv);
        QCOMPARE(copied(driven, "Copy Counts as Table").replace('\t', ','), csv);
        const QJsonObject json =
            QJsonDocument::fromJson(exported(driven, "Counts as JSON…", "out.json").toUtf8()).object();
        QCOMPARE(json["channels"][0]["median"].toDouble(), 11.5);
        exported(driven, "Chart as PNG…", "out.png");
        QCOMPARE(QImage(qt(m_folder.path("out.png"))).pixelColor(1, 1), QColor(Qt::white));
        QVERIFY(
            textsOfSvg(exported(driven, "Chart as SVG…", "out.svg")).contains("a'; b<b>&.png, 30 × 20 at x 1, y 2"));

        const Bytes before = contentOf(input);
        driven.chooseFile("Chart as PNG…", input);
        QVERIFY(driven.settle() && driven.document.failure() && contentOf(input) == before);
        driven.trigger("Copy Chart as Picture");
        driven.trigger("Paste");
        QVERIFY(driven.settle());
        QCOMPARE(driven.values("Samples", "Counted").front(), "4,212,000");

        QVERIFY(driven.openAndSettle(m_folder.path("out.json")));
        QCOMPARE(driven.values("Statistics", "Median"), QStringList{"11.5"});
        QCOMPARE(exported(driven, "Counts as CSV…", "again.csv"), csv);

        shell(cli() + " count --sample sunset -o whole.json");
        QVERIFY(driven.openAndSettle(m_folder.path("whole.json")));
        driven.click("B");
        driven.type("Bins", "16");
        QVERIFY(driven.settle());
        QCOMPARE(driven.document.result()->histogram.bins().size(), 16U);
        QCOMPARE(shell(copiedCommand(driven) + " --format csv"), exported(driven, "Counts as CSV…", "again.csv"));
    }

    void canThisGoInMyPaper() {
        DrivenWindow driven;
        QVERIFY(driven.openAndSettle(photo("paper.png", 0)));
        driven.click("G");
        QVERIFY(driven.settle());
        driven.click("Pin");
        driven.click("B");
        QVERIFY(driven.settle());
        driven.trigger("Chart as a Figure…");
        for (const auto& [field, text] : {std::pair("Title", "Figure <2>"), {"X title", "Level"}, {"Y title", " "}}) {
            QTest::keyClicks(driven.find<QLineEdit>(field), text);
        }
        driven.find<QSpinBox>("Figure width")->setValue(480);
        driven.find<QSpinBox>("Figure height")->setValue(288);
        driven.click("Colour of green of paper.png…");
        emit driven.window.findChild<QColorDialog*>()->colorSelected(QColor(0x123456));
        driven.click("Close");
        const QString svg = exported(driven, "Chart as SVG…", "paper.svg");
        const QStringList texts = textsOfSvg(svg);
        for (const char* const text : {"Figure <2>", "Level", "blue of paper.png", "green of paper.png"}) {
            QVERIFY2(texts.contains(text), text);
        }
        QVERIFY(!texts.contains("Samples"));
        QVERIFY(svg.count("#123456") > 2); // In the legend, and along the outline.
        exported(driven, "Chart as PNG…", "paper-figure.png");
        QCOMPARE(QImage(qt(m_folder.path("paper-figure.png"))).size(), QSize(1440, 864));
        const QString pdf = exported(driven, "Chart as PDF…", "paper.pdf");
        QVERIFY(pdf.startsWith("%PDF") && pdf.contains("/FontFile2"));
    }

    void theCommandLineDrawsAChartWithNoDisplay() {
        photo("cli.png", 0);
        const QString count = "DISPLAY=:nowhere QT_QPA_PLATFORM=xcb " + cli() + " count - <cli.png --channel green ";
        const QString svg =
            shell(count + "--x-title='-a b' --colors '#654321' --figure-size 400x300 -o cli.svg && cat cli.svg");
        QVERIFY(textsOfSvg(svg).contains("green of Standard input") && textsOfSvg(svg).contains("-a b"));
        QVERIFY(svg.contains("#654321") && svg.contains("viewBox=\"0 0 400 300\""));
        VERIFY_CONTAINS(shell(count + "--colors mauvish -o bad.png 2>&1 || ls"), "'mauvish' is no colour");
        QVERIFY(!QFile::exists(qt(m_folder.path("bad.png"))));
        VERIFY_CONTAINS(shell(count + "--title x 2>&1"), "need -o");
    }

    void namesStayText_data() {
        QTest::addColumn<QString>("name");
        for (const char* const name : {"<b>x</b>", "=1+1", "a'; b", "-x&y"}) {
            QTest::newRow(name) << QString(name);
        }
    }

    void namesStayText() {
        QFETCH(QString, name);
        DrivenWindow driven;
        const auto commandAgrees = [&] {
            return shell(copiedCommand(driven) + " --format csv") == exported(driven, "Counts as CSV…", "names.csv");
        };
        QVERIFY(driven.openAndSettle(model({{"first", {0x3c00}}, {name.toStdString(), {0x4000, 0x4200}}})));
        driven.clickRow(name);
        QVERIFY(driven.settle() && commandAgrees());
        QCOMPARE(driven.find<QTableView>("Rows")->currentIndex().data().toString(), name);
        VERIFY_CONTAINS(driven.find<QTableView>("Rows")->currentIndex().data(Qt::ToolTipRole).toString(),
                        name.toHtmlEscaped());
        QVERIFY(textsOfSvg(exported(driven, "Chart as SVG…", "names.svg")).contains("model.safetensors, " + name));
        const QString tensors = shell(cli() + " tensors model.safetensors --format csv");
        VERIFY_CONTAINS(tensors, name);
        QVERIFY(!tensors.contains(QRegularExpression("\n[=-]")));

        QVERIFY(driven.openAndSettle(fileWith("names.csv", "first,\"" + name.toStdString() + "\"\n1,5\n2,7\n").path));
        driven.clickRow(name);
        QVERIFY(driven.settle() && commandAgrees());
        QCOMPARE(driven.values("Statistics", "Mean"), QStringList{"6"});

        // A saved result can give a channel any name.
        QString saved = shell(cli() + " count --sample sunset --format json").replace("\"green\"", "\"" + name + "\"");
        const QString file = QString(name).replace('/', '|') + ".json";
        QVERIFY(driven.openAndSettle(fileWith(file.toStdString(), saved.toStdString()).path));
        QCOMPARE(driven.text("Name"), file);
        QCOMPARE(driven.values("Statistics", "").at(1), name);
        QVERIFY(commandAgrees());
        QVERIFY(!exported(driven, "Counts as CSV…", "names.csv")
                     .section('\n', 0, 0)
                     .contains(QRegularExpression(",\"?[=-]")));
        for (const QLabel* const label : driven.window.findChildren<QLabel*>()) {
            QVERIFY(!label->text().contains(name) || label->textFormat() == Qt::PlainText);
        }
    }

private:
    static QStringList textsOfSvg(const QString& svg) {
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            texts += reader.readNext() == QXmlStreamReader::Characters ? reader.text().toString() : "";
        }
        return reader.hasError() ? QStringList() : texts;
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(sharing, SharingTest)
#include "sharing_test.moc"
