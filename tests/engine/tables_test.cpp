#include "engine/data/column_error.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class TablesTest : public QObject {
    Q_OBJECT

    static FileSource table(const std::string& text, std::optional<std::string> column = "depth") {
        return fileWith("t.csv", text, {.path = {}, .column = std::move(column)});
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

    void emptyCellsAreNaN() { VERIFY_NUMBERS(table("a,depth\nx,\ny,2\n"), -999, 2); }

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
            QCOMPARE(openSource(table(text, {}))->info().column, "depth");
        }
    }

    void aTotalIsLeftOutWhereItAddsUp() {
        VERIFY_NUMBERS(table("a,depth\nx,1\ny,2\nTotal,3\n"), 1, 2);
        VERIFY_CONTAINS(noticesOf(table("a,depth\nx,1\ny,2\nTotal,3\n")), "Line 4 is the total");
        VERIFY_NUMBERS(table("a,depth\nShell,1\nEni,2\nTotal,4\n"), 1, 2, 4);
    }

    void aColumnThatFailsNamesTheOthers() {
        const std::string text = "site,depth,mass\nx,1,4\ny,deep,5\nz,3,6\n";
        VERIFY_NUMBERS(table(text, {}), 4, 5, 6);
        VERIFY_CONTAINS(noticesOf(table(text, {})), "'depth' is passed over: line 3");
        try {
            openSource(table(text));
            QFAIL("The column was read.");
        } catch (const ColumnError& error) {
            QCOMPARE(error.columns, (std::vector<std::string>{"site", "depth", "mass"}));
            QCOMPARE(error.column, "depth");
        }
    }

    void largeIntegersAreNeverMerged() {
        QVERIFY(readAll(*openSource(table("depth\n9007199254740993\n-1\n"))) ==
                bytesFrom(std::vector<std::int64_t>{9007199254740993, -1}));
        VERIFY_CONTAINS(refusalOf(table("depth\n9007199254740993\n0.5\n")), "rounded");
    }

    void doubtIsReportedWithItsLine() {
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\n\ny,deep\n")), "line 4: 'deep'");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,deep\ny,1\n", {})), "line 2: 'deep'");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\ny,2\nz,3,5\n")), "line 4");
        VERIFY_CONTAINS(refusalOf(table("a,depth\nx,1\n\"y,2\n")), "quote");
        VERIFY_CONTAINS(refusalOf(table("a;depth\nx;1.5\ny;2,5\n")), "another decimal mark");
        VERIFY_CONTAINS(refusalOf(table("1,5\n2,5\n", {})), "--decimal");
        FileSource thousands = table("a;depth\nx;1,234\n");
        VERIFY_CONTAINS(refusalOf(thousands), "--decimal");
        thousands.decimal = DecimalMark::Point;
        VERIFY_NUMBERS(thousands, 1234);
    }

    void columnsAreListedAndChosen() {
        const DatasetInfo info = openSource(table("a,b,c\nx,1,2\n", {}))->info();
        QCOMPARE(info.columns, (std::vector<std::string>{"a", "b", "c"}));
        QCOMPARE(info.column, "b");
        VERIFY_NUMBERS(table("a,b,c\nx,1,2\n", "3"), 2);
        VERIFY_CONTAINS(refusalOf<UsageError>(table("a,b\n1,2\n")), "'a', 'b'");
        VERIFY_CONTAINS(refusalOf<UsageError>(table("depth,depth\n1,2\n")), "both");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tables, TablesTest)
#include "tables_test.moc"
