// What holds for every format in the list.
#include "engine/formats/formats.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class ListTest : public QObject {
    Q_OBJECT

private slots:
    void aFileThatIsNamedLikeAFormatIsNeverCountedAsBytes() {
        for (const Format& format : allFormats()) {
            QVERIFY(!format.mimeTypes.empty());
            for (const std::string_view suffix : format.suffixes) {
                const FileSource file = fileWith("a" + std::string(suffix), std::string(99, '\1'));
                QCOMPARE(formatSuggestedBy(file.path), &format);
                QVERIFY2(failureOf(file).kind == Diagnostic::File, file.path.c_str());
                QCOMPARE(failureOf(file).remedies.back().option, Option::Raw);
            }
        }
    }

    void aSharedSuffixOnlySuggests() {
        QCOMPARE(formatSuggestedBy("M13.FITS.GZ"), formatSuggestedBy("m13.fit"));
        QCOMPARE(openSource(fileWith("notes.txt", "Dear all"))->info().content, Content::Bytes);
        VERIFY_CONTAINS(noticesOf(fileWith("ride.fit", "12345678.FIT")), "Garmin");
    }

    void aColumnIsNoColourWhateverItsName() {
        QCOMPARE(openSource(fileWith("t.csv", "index\n1\n2\n"))->info().channels.at(0).role, ChannelRole::Other);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(list, ListTest)
#include "list_test.moc"
