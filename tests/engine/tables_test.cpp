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
