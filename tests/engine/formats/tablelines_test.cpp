// Which lines of a table are its header and its data.
#include "engine/formats/table/shape.h"
#include "engine/io/text_file.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class TableLinesTest : public QObject {
    Q_OBJECT

    static FileSource table(const QString& text, std::optional<std::string> column = "v", TableLines lines = {}) {
        return fileWith("t.csv", text.toStdString(), {.path = {}, .selection = {std::move(column)}, .lines = lines});
    }

    /// From "HEADER FIRST:LAST", of which any may be left out.
    static TableLines linesIn(const QString& text) {
        const QStringList parts = QString(text).replace(':', ' ').split(' ');
        const auto line = [&](int i) {
            return parts.value(i).isEmpty() ? std::nullopt : std::optional<std::uint64_t>(parts[i].toULongLong());
        };
        return {line(0), line(1), line(2)};
    }

    static QString linesTaken(const FileSource& source) {
        const TableLines lines = openSource(source)->info().lines;
        return QString("%1 %2:%3").arg(lines.header.value()).arg(lines.first.value()).arg(lines.last.value());
    }

    static QString linesOffered(const Diagnostic& diagnostic) {
        QStringList values;
        for (const Remedy& remedy : diagnostic.remedies) {
            if (remedy.option == Option::Lines) {
                values += QString::fromStdString(remedy.value);
            }
        }
        return values.join(' ');
    }

    static QString many(const QString& pattern, int count) {
        QString text;
        for (int i = 0; i < count; ++i) {
            text += pattern.arg(i);
        }
        return text;
    }

private slots:
    void whatSurroundsTheDataIsSkippedAndTold_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("lines");
        QTest::addColumn<QString>("notice");
        const auto add = [](const char* name, const QString& text, const char* lines, const char* notice) {
            QTest::newRow(name) << text << lines << notice;
        };
        const QString data = "t,v\n0,7\n5,8\n9,6\n";
        add("settings", "Model,X\nGain,5\nRate,0.5\n\n" + data, "5 6:8", "above line 5");
        add("settings with no gap", "Model,X\nGain,5\nMode,AC\n" + data, "4 5:7", "above line 4");
        add("settings of words", "Model,X\nUser,Eva\nMode,AC\n" + data, "4 5:7", "above line 4");
        add("hundreds of settings", many("p%1,2.5\n", 400) + data, "401 402:404", "above line 401");
        add("settings with colons", many("Gain %1: 2.5\n", 400) + data, "401 402:404", "above line 401");
        add("settings with tabs", many("p%1\t2.5\n", 400) + data, "401 402:404", "above line 401");
        add("a line of numbers above", "1024,2,7\n\n" + data, "3 4:6", "above line 3");
        add("settings above labels", "Year,2024\n\nwell,v\nA,7\nB,8\nC,6\n", "3 4:6", "above line 3");
        add("settings above a list", "Gain,0.5\nRate,100\nv\n7\n8\n6\n", "3 4:6", "above line 3");
        add("numbers beside units", "X,v,Start,\nSequence,Volt,-1e-3,\n0,7,\n1,8,\n2,6,", "1 3:5", "units");
        add("numbers in units", "t,v,r\ns,10 mV,1\n0,7,1\n5,8,1\n9,6,1\n", "1 3:5", "units");
        add("notes", data + "\nv: volts\n\nExported, version 2", "1 2:4", "Line 6");
        add("notes with no gap", data + "End of data\n", "1 2:4", "Line 5");
        add("notes from a spreadsheet", data + ",\nChecked,\n", "1 2:4", "Line 6");
        add("settings below", data + "\n[Info]\nGain,5\nRate,7\n", "1 2:4", "Line 6");
        add("notes below labels", "well,v\nA,7\nB,8\nC,6\nSource: the survey\n", "1 2:4", "Line 5");
        add("notes below a list", "v\n7\n8\n6\n\nSource: the survey\n", "1 2:4", "Line 6");
        add("a short setting below", "t,v,w\n0,7,1\n5,8,1\n9,6,1\nTemperature,23\n", "1 2:4", "Line 5");
        add("a total", data + "Total,21\n", "1 2:4", "Line 5");
        add("row numbers", "v\tw\n1\t7\t3\n2\t8\t3\n3\t6\t3\n", "1 2:4", "one cell short");
        add("row names", "v\tw\nA\t7\t3\nB\t8\t3\nC\t6\t3\n", "1 2:4", "one cell short");
        add("row numbers and an empty column", "v\tw\n1\t7\t\n2\t8\t\n3\t6\t\n", "1 2:4", "one cell short");
        add("row names and no remarks", "v;remark\nA;7;\nB;8;\nC;6;\n", "1 2:4", "one cell short");
        add("row numbers in quotes", "\"v\"\n\"1\",7\n\"2\",8\n\"3\",6\n", "1 2:4", "one cell short");
    }

    void whatSurroundsTheDataIsSkippedAndTold() {
        QFETCH(QString, text);
        QFETCH(QString, lines);
        QFETCH(QString, notice);
        VERIFY_NUMBERS(table(text), 7, 8, 6);
        QCOMPARE(linesTaken(table(text)), lines);
        VERIFY_CONTAINS(noticesOf(table(text)), notice);
        QCOMPARE(openSource(table(text, {}))->info().lines.header, linesIn(lines).header);
        VERIFY_NUMBERS(table(text, "v", linesIn(lines)), 7, 8, 6);
    }

    void aSymbolAfterDigitsMakesNoLabel() {
        QVERIFY(openingOf({.cells = {"20°"}}) == LineStart::Number);
        QVERIFY(openingOf({.cells = {"3fa9"}}) == LineStart::Label);
    }

    void settingsAreNoHeader() {
        const FileSource file = table("Model,X\nPoints,3\nXYDATA\n0.5,7\n1.5,8\n2.5,6\n", "2");
        VERIFY_NUMBERS(file, 7, 8, 6);
        QCOMPARE(linesTaken(file), "0 4:6");
    }

    void aSeparatorAtTheEndOfEachRowShiftsNothing() {
        VERIFY_NUMBERS(table("id\tv\n1\t7\t\n2\t8\t\n"), 7, 8);
        VERIFY_NUMBERS(table("pixel,v\n1,7,\n2,8,\n"), 7, 8);
        VERIFY_CONTAINS(noticesOf(table("pixel,v\n1,7,\n2,8,\n")), "If the rows start with names");
    }

    void aBadRowOrASecondBlockIsRefused_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("offered");
        const auto add = [](const char* name, const QString& text, const char* place, const char* offered) {
            QTest::newRow(name) << text << place << offered;
        };
        const QString data = "t,v\n0,7\n5,8\n9,6\n";
        add("a bad cell", data + "10,high\n11,5\n", "line 5", "");
        add("a bad first row", "t,v\n0,<0.5\n5,8\n9,6\n", "line 2", "3:");
        add("a bad last row", data + "ERR,ERR\n", "line 5", ":4");
        add("a cut last row", data + "1", "line 5", ":4");
        add("words below labels", "well,v\nA,7\nB,8\nC,6\n\nOperator,Bob\nDate,today\n", "line 6", ":4");
        add("a cut label", "well,v\nA 1,7\nA 2,8\nA", "line 4", ":3");
        add("a word that ends a list", "v\n7\n8\nfailed\n", "line 4", ":3");
        add("decimal commas", "well,v\nA,7,5\nB,8,5\n", "line 2", "3:");
        add("the header again", data + data, "line 5", "");
        add("a second block", data + "\nRun 2\n" + data, "line 6", ":4 8:");
        add("a second block with no header", data + "\nRun 2\n0,1\n5,2\n", "line 6", ":4 7:");
        add("a longer block of another shape", data + "\na,b,c\n" + many("%1,x,4\n", 30), "line 6", ":4 7:");
        add("many labelled rows under a title", data + "\nMore\n" + many("X,%1\n", 100), "line 6", ":4 7:");
        add("a second block far down", "t,v\n" + many("%1,7\n", 3000) + "\n" + data, "line 3003", ":3001 3004:");
    }

    void aBadRowOrASecondBlockIsRefused() {
        QFETCH(QString, text);
        QFETCH(QString, place);
        QFETCH(QString, offered);
        VERIFY_CONTAINS(refusalOf(table(text)), place + ":");
        QCOMPARE(linesOffered(failureOf(table(text))), offered);
    }

    void labelsAfterAnEmptyLineAreStillData() {
        VERIFY_NUMBERS(table("chr,v\n1,1\n1,2\n22,4\n\nX,5\nY,6\n"), 1, 2, 4, 5, 6);
        VERIFY_NUMBERS(table("id,v\n1,1\n2,2\n3,3\n\n3b,4\n4,5\n"), 1, 2, 3, 4, 5);
        VERIFY_CONTAINS(noticesOf(table("chr,v\n1,1\n1,2\n22,4\n\nX,5\n")), "second block");
    }

    void rowNumbersAreCountedWhereNothingElseCanBe() {
        FileSource file = table("t,v\n0.5,1\n1.5,2\n2.5,3\nMean,2\n", {});
        file.skipRowNumbers = true;
        VERIFY_NUMBERS(file, 1, 2, 3, 2);
    }

    void anOfferKeepsTheEndThatWasGiven() {
        QCOMPARE(linesOffered(failureOf(table("t,v\n0,1\n5,7\n9,6\n9,x\n", "v", linesIn(" 3:")))), "3:4");
        QCOMPARE(linesOffered(failureOf(table("t,v\n0,7\n5,8\n9,6\n", "2", linesIn("0 1:3")))), "2:3");
    }

    void blocksThatAreCountedTogetherAreTold() {
        const FileSource file = table("t,v\n0,7\n5,8\n\n0,1\n5,2\n");
        VERIFY_NUMBERS(file, 7, 8, 1, 2);
        QCOMPARE(linesOffered(openSource(file)->info().notices.back()), ":3");
        VERIFY_CONTAINS(noticesOf(table("t,v\n0,7\nno signal\n5,8\n9,6\n")), "line 3");
    }

    void linesCanBeGiven_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("asked");
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("taken");
        const auto add = [](const char* name, const QString& text, const char* asked, const char* column,
                            const char* taken) { QTest::newRow(name) << text << asked << column << taken; };
        add("all", "1,2\nt,v\n0,7\n5,8\n99,99\n", "2 3:4", "v", "2 3:4");
        add("a header of numbers", "3,1\n0,7\n5,8\n", "1", "2", "1 2:3");
        add("a header above units", "1,2\nt,v\ns,V\n0,7\n5,8\n", "2", "v", "2 4:5");
        add("a header of two lines", "\"t\r(s)\",v\r0,7\r5,8\r", "1", "v", "1 3:4");
        add("no header", "2019,7\n1.5,8\n", "0", "2", "0 1:2");
        add("a header below numbers", "1,2\n3,4\n5,6\n0,7\n5,8\n", "3", "2", "3 4:5");
        add("a last line past the end", "t,v\n0,7\n5,8\n", " 2:99", "v", "1 2:3");
        add("the last", "t,v\n0,7\n5,8\n9,x\n", " :3", "v", "1 2:3");
        add("the first, above notes", "t,v\n0,x\n1,7\n5,8\n\nThe end\n", " 3:", "v", "1 3:4");
        add("below years", "Land,2019,2020\nA,1,2\nB,7,3\nC,8,4\n", " 3:", "2019", "1 3:4");
        add("a second block", "t,v\n" + many("%1,1\n", 3000) + "\nv,t\n7,a\n8,b\n", " 3004:", "v", "3003 3004:3005");
        add("far below the header", "t,v\n" + many("%1,1\n", 3000) + "0,7\n5,8\n", " 3002:", "v", "1 3002:3003");
    }

    void linesCanBeGiven() {
        QFETCH(QString, text);
        QFETCH(QString, asked);
        QFETCH(QString, column);
        QFETCH(QString, taken);
        const FileSource file = table(text, column.toStdString(), linesIn(asked));
        VERIFY_NUMBERS(file, 7, 8);
        QCOMPARE(linesTaken(file), taken);
    }

    void wrongLinesAreAWrongCall_data() {
        QTest::addColumn<QString>("option");
        for (const char* asked : {"11", "7", "8", "3 2:5", "3 3:", "4 :4"}) {
            QTest::newRow(asked) << "header";
        }
        for (const char* asked : {" 11:", " 4:3", " 7:8"}) {
            QTest::newRow(asked) << "lines";
        }
    }

    void wrongLinesAreAWrongCall() {
        QFETCH(QString, option);
        const Diagnostic failure =
            failureOf(table("t,v\n0,7\n5,8\n9,6\n11,5\n12,4\n\nThe end\n", {}, linesIn(QTest::currentDataTag())));
        QCOMPARE(failure.kind, Diagnostic::Usage);
        QCOMPARE(nameOf(failure.option), option.toStdString());
    }

    void theFirstLinesAreNotCutInsideACharacter() {
        const QString longLine = "a" + QString("é").repeated(3 << 20);
        const std::string path = fileWith("long.csv", "°C\n" + longLine.toStdString()).path;
        QVERIFY(
            (firstLinesOf(InputFile(path, {})) == std::vector<std::string>{"°C", longLine.left(150).toStdString()}));
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tablelines, TableLinesTest)
#include "tablelines_test.moc"
