#include "tests/support/opening.h"

namespace warptally::tests {

class TablesTest : public QObject {
    Q_OBJECT

    static FileSource table(const std::string& text, std::optional<std::string> column = "depth") {
        return fileWith("t.csv", text, {.path = {}, .selection = {std::move(column)}});
    }

private slots:
    void everySpellingGivesTheSameColumn() {
        for (const char* text :
             {"site,depth\na,1.5\nb,-2\n", "\357\273\277Depth,site\r\n1.5,a\r\n-2,b",
              "site;depth\nfor\xeat;1,5\nb;-2\n", "site\tdepth\ra b\t1.5\rc\t-2\r", "depth\n1,5\n-2\n",
              "site\tdepth\nwell 1\t1.5\nwell 2\t-2\n", "site, depth\nwell 1, 1.5\nwell 2, -2\n",
              "```csv\na,depth\nx,1.5\ny,-2\n```\n", "Survey, 2024\n\nsite,depth\n\"a,\n\"\"b\",\"1.5\"\n,\nb, -2e0\n",
              "# id depth\n1  1.5\n2 -2\n", "sep=;\nsite;depth\na;+1,5\nb;\342\210\2222\n"}) {
            VERIFY_NUMBERS(table(text), 1.5, -2);
        }
        VERIFY_NUMBERS(table(packed({0xfeff, 0xc4, '\n', '7', '\n'}, 2), "ä"), 7);
    }

    void listsNeedNoHeaderOrExtension() {
        VERIFY_NUMBERS(fileWith("list.txt", "1\n2.5\n"), 1, 2.5);
        VERIFY_NUMBERS(table("1,2,3\n", {}), 1, 2, 3);
        QCOMPARE(openSource(fileWith("notes.txt", "1\n2\nthree\n"))->info().format, "raw");
    }

    void emptyCellsAreNaN() {
        VERIFY_NUMBERS(table("a,depth\nx,\ny,2\n"), -999, 2);
        VERIFY_NUMBERS(table("depth\n\"\"\n\n2\n"), -999, 2);
        VERIFY_NUMBERS(table("a,depth\n\"\"\n\"\",\"\"\ny,2\n"), 2);
    }

    void wordsForMissingAreNaNAndCounted() {
        for (const char* word : {"NA", "N/A", "#N/A", "null", "None", "<NA>", "-", "."}) {
            const FileSource file = table(QString("a;depth\nx;%1\ny;2,5\nz;%1\n").arg(word).toStdString(), {});
            VERIFY_NUMBERS(file, -999, 2.5, -999);
            VERIFY_CONTAINS(noticesOf(file), "2 cells");
        }
        VERIFY_NUMBERS(fileWith("list.txt", "NA\n1\nNA\n2\n"), -999, 1, -999, 2);
        VERIFY_NUMBERS(table("1,5\nNA\n2,5\n", {}), 1.5, -999, 2.5);
        VERIFY_NUMBERS(table("1,NA,3\n", {}), 1, -999, 3);
        VERIFY_NUMBERS(table("Na\n1\n2\n", {}), 1, 2);
    }

    void unitsAreNoData() {
        for (const char* text : {"site,depth\n,m\na,1\nb,2\n", "depth\n[m]\n1\n2\n", "site,depth\nname,(m)\na,1\nb,2\n",
                                 "time,depth,flow\nTS,m,m3/s\n,Avg,Max\nx,1,5\ny,2,6\n"}) {
            for (const FileSource& file : {table(text), table(text, {})}) {
                VERIFY_NUMBERS(file, 1, 2);
                VERIFY_CONTAINS(noticesOf(file), "Line 2 is taken as units");
            }
        }
        for (const std::string cell : {"<0.5", "(12)", "about 3", "#DIV/0!", "5 m", "５８"}) {
            VERIFY_CONTAINS(refusalOf(table("depth\n" + cell + "\n1\n2\n", {})), "line 2");
        }
    }

    void whatWrapsATableIsNoHeader() {
        for (const char* text : {"```csv\ndepth\n7\n8\n```\n", "sep=,\ndepth\n7\n8\n", "\"depth\"\n\"1\" 7\n\"2\" 8\n",
                                 "\"depth\"\t\"mass\"\n\"1\"\t7\t3\n\"2\"\t8\t4\n"}) {
            VERIFY_NUMBERS(table(text, {}), 7, 8);
            QCOMPARE(openSource(table(text, {}))->info().entry, "depth");
        }
    }

    void aHeaderMayBeOfNumbers() {
        for (const char* text : {"2019,2020,2021\n7.5,1,2\n-1,4,3\n", "2021;2020\n7,5;1\n-1;4\n",
                                 "Country,2019,2020\nPeru,7.5,1\nChad,-1,4\n",
                                 "Source,Bank,\n\nName,Code,1960,1970,1975,\nPeru,PE,7.5,1,2,\nChad,TD,-1,4,3,\n",
                                 ",0,1\n0,7.5,1\n1,-1,4\n", ",0\n0,7.5\n1,-1\n", ",0.5,0.1,0.9\n0,7.5,1,2\n1,-1,4,3\n",
                                 ",1,2\nx,7.5,1\ny,-1,4\n", "0,1,2\n7.5,1.5,2.5\n-1.0,4.5,3.5\n",
                                 "400 410 420\n7.5 1.5 2.5\n-1.0 4.5 3.5\n", "     0  1\n0  7.5  1\n1 -1.0  4\n",
                                 "0,1\n0,7.5,1\n1,-1,4\n"}) {
            VERIFY_NUMBERS(table(text, {}), 7.5, -1);
            VERIFY_CONTAINS(noticesOf(table(text, {})), "is taken as the header");
        }
        std::string counts = "0,1,2\n";
        for (int row = 0; row < 9; ++row) {
            counts += row % 2 == 0 ? "50,90,70\n" : "10,20,15\n";
        }
        QCOMPARE(openSource(table(counts, {}))->info().pixels, 9);
    }

    void aNameThatIsANumberComesBeforeThePlace() {
        const std::string text = ",0,1\n0,5,6\n1,7,8\n";
        QCOMPARE(entryNames(openSource(table(text, {}))->info()), (std::vector<std::string>{"column 1", "0", "1"}));
        VERIFY_NUMBERS(table(text, "1"), 6, 8);
        VERIFY_NUMBERS(table("2019,2020,2021\n1,5,2\n3,6,1\n", "2"), 5, 6);
    }

    void aFirstRowLikeTheOthersIsData() {
        for (const char* text :
             {"0,1,2\n3,4,5\n6,7,8\n", "0 1\n0.1 0.995\n0.2 0.98\n", "0,0,0\n0.1,0.5,0.2\n0.2,0.1,0.7\n",
              "1990 1995\n1984 2001\n2003 2004\n", "0\n0.5\n1.5\n", "1 2 3\n0.5 1.5 2.5\n0.1 0.7 1.1\n",
              "1960 1970 1980\n1999 1951 1987\n2001 1990 1995\n", ",1,2\n3,9,4\n,5,6\n"}) {
            QCOMPARE(openSource(table(text, {}))->info().pixels, 3);
        }
    }

    void aFirstRowInDoubtIsCountedAndSaysSo() {
        for (const char* text : {"0,1,2\n5,0,8\n-4,3,1\n", "0\n5.0\n-4.0\n"}) {
            VERIFY_NUMBERS(table(text, {}), 0, 5, -4);
            QVERIFY(openSource(table(text, {}))->info().notices.back().remedies ==
                    (std::vector<Remedy>{{Option::Header, "1"}}));
            VERIFY_NUMBERS(table(text, "0"), 5, -4);
        }
        VERIFY_CONTAINS(noticesOf(table("Country,2019\nPeru,5\nChad,7\n", {})), "may be a header of numbers");
    }

    void otherGuessesAreNamed() {
        VERIFY_CONTAINS(noticesOf(table("x,\ny,3\nz,4\n", {})), "Line 1 is taken as the header");
        VERIFY_CONTAINS(noticesOf(table("depth\n100 200\n300 400\n")), "taken as one number");
        VERIFY_CONTAINS(noticesOf(table("[1, 2, 3]\n", {})), "Only '2' is counted");
    }

    void aRowThatIsStruckOutIsNoData() {
        for (const char* text : {"id,depth\n1,5\n#2,6\n# 3,7\n4,8\n", "id depth\n1 5\n# 6\n4 8\n"}) {
            VERIFY_NUMBERS(table(text), 5, 8);
            VERIFY_CONTAINS(noticesOf(table(text)), "starting with #");
        }
        VERIFY_NUMBERS(table("id,depth\n1,5\n#N/A,6\n4,8\n"), 5, 6, 8);
        VERIFY_NUMBERS(table("id,depth\n#1,5\n#2,6\n# of wells,8\n"), 5, 6, 8);
    }

    void aTotalIsLeftOutWhereItAddsUp() {
        VERIFY_NUMBERS(table("a,depth\nx,1\ny,2\nTotal,3\n"), 1, 2);
        VERIFY_CONTAINS(noticesOf(table("a,depth\nx,1\ny,2\nTotal,3\n")), "Line 4 is the total");
        VERIFY_NUMBERS(table("a,depth\nx,1\ny,nan\nz,2\nTotal,3\n"), 1, -999, 2);
        VERIFY_NUMBERS(table("a,depth\nShell,1\nEni,2\nTotal,4\n"), 1, 2, 4);
    }

    void rowsOfStatisticsAreCountedWithANotice() {
        const FileSource imageJ = table(" ,Label,depth\n1,,4\n2,,6\n3,Mean,5\n4,SD,1\n5,Min,4\n6,Max,6\n");
        VERIFY_NUMBERS(imageJ, 4, 6, 5, 1, 4, 6);
        VERIFY_CONTAINS(noticesOf(imageJ), "What follows line 3 looks like a summary");
        for (const std::string name : {"AVERAGE", "Std. Dev.", "Mean (n = 2):", "max"}) {
            VERIFY_CONTAINS(noticesOf(table("a,depth\nx,1\ny,2\n" + name + ",2\n")), "line 3 looks like a summary");
        }
        VERIFY_CONTAINS(noticesOf(table("a,depth\nx,1\ny,2\nTotal,3\nMean,1.5\nN,2\n")), "What follows line 3");
        for (const char* text : {"a,depth\nMax,1\nEva,2\n", "a,depth\nS,1\nN,2\n", "a,depth\nx,1\nMax Born,2\n"}) {
            QCOMPARE(noticesOf(table(text)), "");
        }
    }

    void decimalsAreRoundedCorrectly() {
        const Numbers expected{0.1, -0.3, 5, 0.5, 123456789.012345, 0.999999999999999, 9007199254.740993, 4.35};
        QVERIFY(numbersOf(
                    table("depth\n0.1\n-0.3\n5.\n.5\n123456789.012345\n.999999999999999\n9007199254.740993\n4.35\n")) ==
                expected);
    }

    void aPerCentSignIsDroppedWithANotice_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("points") << QByteArray("site,depth\na,12%\nb,-0.5%\nc,0\n");
        QTest::newRow("commas and spaces") << QByteArray("site;depth\na;12 %\nb;-0,5\302\240%\nc;0 %\n");
        QTest::newRow("a list") << QByteArray("depth\n12%\n-0.5%\n0%\n");
    }

    void aPerCentSignIsDroppedWithANotice() {
        QFETCH(QByteArray, text);
        VERIFY_NUMBERS(table(text.toStdString(), {}), 12, -0.5, 0);
        VERIFY_CONTAINS(noticesOf(table(text.toStdString())), "per cent");
    }

    void perCentsAreNotMixedWithPlainNumbers() {
        VERIFY_CONTAINS(refusalOf(table("depth\n0.1\n12%\n0.3\n")), "line 3");
        VERIFY_NUMBERS(table("share,depth\n5%,1\n6%,2\n", {}), 1, 2);
        VERIFY_NUMBERS(table("term,2.5 %,97.5 %\nx,1,3\ny,2,4\n", "2.5 %"), 1, 2);
    }

    void theDecimalMarkMayShowLate() {
        std::string text = "site;depth\n";
        for (int row = 0; row < 1200; ++row) {
            text += "a;-7\n";
        }
        const Numbers numbers = numbersOf(table(text + "b;0,5\n"));
        QCOMPARE((Numbers{numbers.front(), numbers.back()}), (Numbers{-7, 0.5}));
    }

    void rowNumbersAreSkippedOnRequest_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("column");
        QTest::newRow("from 0") << QByteArray("a,b\n0,5\n1,9\n2,6\n") << "b";
        QTest::newRow("two, and notes") << QByteArray("a,b,c\n1,0,5\n2,1,9\n\nThe end\n") << "c";
        QTest::newRow("beside per cents") << QByteArray("a,b\n1,5%\n2,9%\n") << "b";
        QTest::newRow("no other numbers") << QByteArray("b,a\nx,1\ny,2\n") << "a";
        QTest::newRow("years") << QByteArray("a,b\n2001,5\n2002,9\n") << "a";
        QTest::newRow("one left out") << QByteArray("a,b\n1,5\n2,9\n4,6\n") << "a";
    }

    void rowNumbersAreSkippedOnRequest() {
        QFETCH(QByteArray, text);
        QFETCH(QString, column);
        FileSource file = table(text.toStdString(), {});
        QCOMPARE(openSource(file)->info().entry, "a");
        file.skipRowNumbers = true;
        QCOMPARE(openSource(file)->info().entry, column.toStdString());
    }

    void aColumnThatFailsNamesTheOthers() {
        const std::string text = "site,depth,mass\nx,1,4\ny,deep,5\nz,3,6\n";
        VERIFY_NUMBERS(table(text, {}), 4, 5, 6);
        VERIFY_CONTAINS(noticesOf(table(text, {})), "'depth' is passed over: line 3");
        const std::vector<Remedy> others{{Option::Column, "site"}, {Option::Column, "mass"}, {Option::Raw}};
        QVERIFY(failureOf(table(text)).remedies == others);
    }

    void largeIntegersAreNeverMerged() {
        QVERIFY(readAll(*openSource(table("depth\n9007199254740993\n-1\n"))) ==
                bytesFrom(std::vector<std::int64_t>{9007199254740993, -1}));
        VERIFY_CONTAINS(refusalOf(table("depth\n9007199254740993\n0.5\n")), "rounded");
        VERIFY_CONTAINS(refusalOf(table("depth\n18446744073709551617\n1\n")), "rounded");
        VERIFY_NUMBERS(table("depth\n18446744073709551616\n1e23\n"), 0x1p64, 1e23);
    }

    void doubtIsReportedWithItsLine() {
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\n\ny,deep\n")), "line 4: 'deep'");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,deep\ny,1\n", {})), "line 2: 'deep'");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\ny,2\nz,3,5\n")), "line 4");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\n\"y,2\n")), "quote");
        VERIFY_CONTAINS(refusalOf(table("a;depth\nx;1.5\ny;2,5\n")), "another decimal mark");
        VERIFY_CONTAINS(refusalOf(table("1,5\n2,5\n", {})), "decimal comma");
        FileSource thousands = table("a;depth\nx;1,234\n");
        VERIFY_CONTAINS(refusalOf(thousands), "decimal mark");
        thousands.decimal = DecimalMark::Point;
        VERIFY_NUMBERS(thousands, 1234);
    }

    void columnsAreListedAndChosen() {
        const DatasetInfo info = openSource(table("a,b,c\nx,1,2\n", {}))->info();
        QCOMPARE(entryNames(info), (std::vector<std::string>{"a", "b", "c"}));
        QCOMPARE(info.entry, "b");
        VERIFY_NUMBERS(table("a,b,c\nx,1,2\n", "3"), 2);
        VERIFY_CONTAINS(refusalOf<UsageError>(table("a,b\n1,2\n")), "'a', 'b'");
        VERIFY_CONTAINS(refusalOf<UsageError>(table("depth,depth\n1,2\n")), "both");
    }

    void everyListedNameChoosesItsColumn() {
        for (const std::string header : {"x,x,y", "x,X,x", "x,x,x (2)", "x,x (2),y", "x,,2", "x,,"}) {
            const std::string text = header + "\n0.5,1.5,2.5\n";
            const std::vector<std::string> names = entryNames(openSource(table(text, {}))->info());
            QCOMPARE(names.size(), 3U);
            for (int column = 0; column < 3; ++column) {
                VERIFY_NUMBERS(table(text, names[column]), column + 0.5);
            }
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tables, TablesTest)
#include "tables_test.moc"
