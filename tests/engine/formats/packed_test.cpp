// Files of a known format inside a compression.
#include "engine/io/unpacked_copy.h"
#include "tests/engine/formats/array_writers.h"

#include <QProcess>
#include <QStandardPaths>

namespace warptally::tests {

class PackedTest : public QObject {
    Q_OBJECT

private slots:
    void eachCompressionIsUnpackedAndVerified_data() {
        QTest::addColumn<QString>("suffix");
        for (const Compression& compression : allCompressions()) {
            QTest::newRow(compression.name.data()) << compression.suffix.data();
        }
    }

    void eachCompressionIsUnpackedAndVerified() {
        QFETCH(const QString, suffix);
        const QString tool = QTest::currentDataTag();
        if (compressionNamed(tool.toStdString()).start == nullptr || QStandardPaths::findExecutable(tool).isEmpty()) {
            QSKIP("That library, or its program, is not installed.");
        }
        const auto compressed = [&](const std::string& content) {
            QProcess process;
            process.start(tool, {"-c", QString::fromStdString(fileWith("plain", content).path)});
            process.waitForFinished();
            return process.readAllStandardOutput().toStdString();
        };
        const std::string name = "a.CSV" + suffix.toStdString();
        VERIFY_NUMBERS(fileWith(name, compressed("x\n1\n2") + compressed("5\n7\n") + std::string(8, '\0')), 1, 25, 7);
        const std::string zeros = compressed(npy("|u1", "3000000,", std::string(3'000'000, '\0')));
        QVERIFY(readAll(*openSource(fileWith("a.npy" + suffix.toStdString(), zeros))) == Bytes(3'000'000));
        std::string content = compressed("x\n1\n2\n");
        VERIFY_CONTAINS(refusalOf(fileWith(name, content.substr(0, content.size() - 1))), "cut short");
        content[content.size() - 3] ^= 1;
        VERIFY_CONTAINS(refusalOf(fileWith(name, content)), "damaged");
    }

    void otherArchivesStayBytes() {
        const std::string content = gzipped("x\n1\n");
        VERIFY_CONTAINS(noticesOf(fileWith("a.tar.gz", content)), "gzip archive");
        QCOMPARE(openSource(fileWith("a.csv.gz", content, {{}, {.forced = true}}))->info().pixels, content.size());
        const FileSource prose = fileWith("a.txt.gz", gzipped("Dear all"));
        QCOMPARE(openSource(prose)->info().pixels, textOf(prose.path).size());
    }

    void aCopyHasALimit() {
        const InputFile file(fileWith("a.gz", gzipped("four")).path, {});
        QCOMPARE(unpackedCopy(file, compressionNamed("gzip"), {}, {}, 4).size(), 4U);
        VERIFY_CONTAINS(messageOf<DecodeError>([&] { unpackedCopy(file, compressionNamed("gzip"), {}, {}, 3); }),
                        "limit");
    }

    void aFileIsUnpackedOnceUntilItChanges() {
        const auto unpack = [](const std::string& path) {
            return unpackedCopy({path, std::stop_token()}, compressionNamed("gzip"), {});
        };
        const std::string path = fileWith("a.gz", gzipped("one")).path;
        const InputFile first = unpack(path);
        QVERIFY(&unpack(path).handle() == &first.handle());
        const auto written = std::filesystem::last_write_time(path);
        QCOMPARE(fileWith("a.gz", gzipped("two")).path, path);
        std::filesystem::last_write_time(path, written);
        QCOMPARE(bytesAt(unpack(path), 0, 9), "two");
    }

    void theStartShowsWhileItIsUnpacked() {
        std::string rows = "x\n";
        for (int row = 0; row < 200'000; ++row) {
            rows += "257\n";
        }
        for (FileSource file :
             {fileWith("a.csv.gz", gzipped(rows)),
              fileWith("a.nii.gz", gzipped(niftiWith(false, 4, {100, 100, 50}, std::string(1'000'000, '\1'))))}) {
            std::shared_ptr<Dataset> start;
            const auto watcher = std::make_shared<const Glimpses::Watcher>(
                [&](double, const Glimpses::Make& make) { start = start ? start : make(); });
            file.glimpses.watcher = watcher;
            const std::uint64_t all = openSource(file)->info().pixels;
            QVERIFY(start && start->info().pixels > 1000 && start->info().pixels < all);
            const Bytes samples = readAll(*start);
            QVERIFY(valueAt(start->info().type, &samples[samples.size() - start->info().pixelBytes()]) == 257);
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(packed, PackedTest)
#include "packed_test.moc"
