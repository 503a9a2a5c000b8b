// Tables that are read a window at a time, with their plain rows on all cores.
#include "engine/formats/table/plain_rows.h"
#include "tests/support/opening.h"

#include <fmt/format.h>

#include <random>

namespace warptally::tests {

class BigTablesTest : public QObject {
    Q_OBJECT

    static constexpr unsigned rows = 120'000;

    template <class RowAt>
    static std::string table(const std::string& header, RowAt rowAt, const char* lineEnd = "\n") {
        std::string text = header + lineEnd;
        for (unsigned row = 0; row < rows; ++row) {
            text += rowAt(row) + lineEnd;
        }
        return text;
    }

    static FileSource column(const std::string& text, const char* name = "v") {
        return fileWith("big.csv", text, {.path = "", .selection = {.entry = name}});
    }

private slots:
    /// A space that does not break, after a cell, makes its row one that is not plain and changes nothing else.
    void plainRowsReadAsAnyOtherDoes_data() {
        QTest::addColumn<QStringList>("cells");
        QTest::addColumn<QString>("separator");
        QTest::addColumn<QString>("lineEnd");
        const QStringList whole{"0",  "-0",   "17", "-4", "007", "9007199254740993", "-9223372036854775808",
                                " 5", "\"6\""};
        const QStringList floats{
            "1.5", "-0", "-0.0", "12.345", "3",      "1e5",      "2.5E-3",         "4.", ".5", "+1",
            "",    "NA", "nan",  "-inf",   "1e-320", "\"2.25\"", "123456789012345"};
        QTest::newRow("whole") << whole << ","
                               << "\n";
        QTest::newRow("floats") << floats << ","
                                << "\r\n";
        QTest::newRow("tabs") << floats << "\t"
                              << "\r";
        QTest::newRow("spaces") << QStringList{"1.5", "-2", "3e1", "NA"} << "  "
                                << "\n";
        QTest::newRow("commas") << QStringList{"1,5", "12,345", "1.234,5", "7", "-0,25", ""} << ";"
                                << "\r\n";
        QTest::newRow("unsigned") << QStringList{"1", "2", "18446744073709551615"} << ","
                                  << "\n";
    }
    void plainRowsReadAsAnyOtherDoes() {
        QFETCH(const QStringList, cells);
        QFETCH(const QString, separator);
        QFETCH(const QString, lineEnd);
        const std::string gap = separator.toStdString();
        const auto read = [&](const char* blank) {
            std::mt19937 random(1);
            const FileSource source = column(table(
                "id" + gap + "v" + gap + "note",
                [&](unsigned row) {
                    const std::string cell =
                        cells[row < 2000 ? 0 : static_cast<int>(random() % cells.size())].toStdString();
                    const char* const note = row % 9973 == 9000 ? "\"two\n5,6,7\nlines\"" : "é";
                    return fmt::format("{}{}{}{}{}{}", row, gap, cell, cell.empty() ? "" : blank, gap, note);
                },
                qPrintable(lineEnd)));
            const auto dataset = openSource(source);
            return std::tuple(readAll(*dataset), dataset->info().type, dataset->info().lines,
                              joined(dataset->info().notices));
        };
        const auto plain = read("");
        QCOMPARE(std::get<0>(plain).size(), rows * sizeof(double));
        QVERIFY(plain == read("\xc2\xa0"));
    }

    void mostRowsArePlain() {
        const TableText text(table("name,v", [](unsigned row) { return fmt::format("\"site {}\",{}", row, row); }));
        const TableLayout layout = tableLayoutOf(text, {});
        PlainRows plain(text, layout);
        const PlainStretch first = plain.take(7, {.column = 1}).value();
        QVERIFY(first.values.size() > 10'000 && first.values.back() + 1 == first.values.size());
        QCOMPARE(plain.take(7 + first.bytes, {.column = 1}).value().values.front(), first.values.size());
    }

    void whatFollowsManyRowsIsStillNoticed() {
        const std::string text = table("name,v", [](unsigned row) { return fmt::format("sample {},2", row); });
        VERIFY_CONTAINS(noticesOf(column(text + "Total,240000\n")), "Line 120002 is the total");
        QCOMPARE(numbersOf(column(text + "Total,240000\n")).size(), rows);
        VERIFY_CONTAINS(noticesOf(column(text + "Mean,2\n")), "What follows line 120001 looks like a summary");
        VERIFY_CONTAINS(failureOf(column(text + "a,b\n" + "c,1\n")).text.c_str(), "line 120002");
        VERIFY_CONTAINS(refusalOf(column(text + "\"a,1\n" + text)), "never closes");
        const Numbers mixed = numbersOf(column(text + "caf\xe9,-2.5\n\x1a")); // Windows-1252 shows only here.
        QVERIFY(mixed.front() == 2 && mixed.back() == -2.5 && mixed.size() == rows + 1);
        FileSource some = column("\xef\xbb\xbf" + text);
        some.lines = {1, 50'000, 100'000};
        QCOMPARE(numbersOf(some).size(), 50'001U);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(bigtables, BigTablesTest)
#include "bigtables_test.moc"
