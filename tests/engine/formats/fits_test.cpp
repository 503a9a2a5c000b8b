#include "engine/run/entry_table.h"
#include "tests/engine/formats/array_writers.h"
#include "tests/support/counting.h"

#include <QProcess>

#include <fitsio.h>

#include <fstream>
#include <thread>

namespace warptally::tests {

class FitsTest : public QObject {
    Q_OBJECT

    /// Two pages of two pixels. The name would be a filter to CFITSIO.
    static FileSource cube(bool compressed, const std::map<std::string, double>& keywords) {
        const std::string path = fileWith("made", "").path;
        int status = 0;
        fitsfile* fits = nullptr;
        fits_create_file(&fits, ("!" + path).c_str(), &status);
        if (compressed) {
            fits_set_compression_type(fits, RICE_1, &status);
        }
        std::array<long, 3> axes{2, 1, 2};
        std::array<short, 4> stored{-32768, 1, 2, 3};
        fits_create_img(fits, SHORT_IMG, 3, axes.data(), &status);
        fits_write_img(fits, TSHORT, 1, 4, stored.data(), &status);
        for (const auto& [key, value] : keywords) {
            fits_write_key_fixdbl(fits, key.c_str(), value, key == "BLANK" ? 0 : 1, "", &status);
        }
        fits_close_file(fits, &status);
        return fileWith("m31 [1].fits", textOf(path));
    }

private slots:
    void valuesArePhysical() {
        for (const bool compressed : {false, true}) {
            VERIFY_NUMBERS(cube(compressed, {{"BZERO", 32768}}), 0, 32769);
            QCOMPARE(openSource(cube(compressed, {{"BZERO", 32768}}))->info().type, SampleType::U16);
            FileSource file = cube(compressed, {{"BZERO", 10}, {"BSCALE", 0.5}, {"BLANK", -32768}});
            file.selection.page = 1;
            VERIFY_NUMBERS(file, 11, 11.5);
            file.selection.allPages = true;
            VERIFY_NUMBERS(file, -999, 10.5, 11, 11.5);
        }
    }

    void storedValuesAreThereForTheAsking() {
        FileSource file = cube(false, {{"BZERO", 10}, {"BSCALE", 0.5}, {"BLANK", -32768}});
        VERIFY_CONTAINS(noticesOf(file), "0.5 × stored + 10");
        file.values = ValueKind::Stored;
        const Result result = analyzedCount({file});
        QVERIFY(result.source.type == SampleType::I16 && result.leftOut(0) == 1 && meanOf(result) == 1);
    }

    void anUnsignedImageIsListedAsUnsigned() {
        const EntryRow row = summarizeEntries(cube(false, {{"BZERO", 32768}}).path).at(0);
        QVERIFY(row.entry.type == "u16" && row.summary.value().max.value().value == 32771);
    }

    void aTableOfImagesCoversAllOfACube() {
        for (const bool compressed : {false, true}) {
            QCOMPARE(summarizeEntries(cube(compressed, {}).path, {}).at(0).summary.value().finite, 4U);
        }
    }

    void imagesOfOneNameCanEachBeChosen() {
        FileSource file = fileWith("same.fits", "");
        int status = 0;
        fitsfile* fits = nullptr;
        fits_create_file(&fits, ("!" + file.path).c_str(), &status);
        for (short value = 0; value < 3; ++value) {
            long length = 1;
            fits_create_img(fits, SHORT_IMG, 1, &length, &status);
            fits_write_key_str(fits, "EXTNAME", "SCI", "", &status);
            fits_write_key_lng(fits, "EXTVER", 1, "", &status);
            fits_write_img(fits, TSHORT, 1, 1, &value, &status);
        }
        fits_close_file(fits, &status);
        file.selection.entry = openSource(file)->info().entries.at(2).name;
        VERIFY_NUMBERS(file, 2);
        QCOMPARE(static_cast<double>(summarizeEntries(file.path, {}).at(1).summary.value().mean), 1.0);
    }

    void damagedRiceCodesAreRefused() {
        std::string content = textOf(cube(true, {}).path);
        constexpr std::size_t tableBytes = 16;
        content.replace(content.size() - 2880 + tableBytes, 16, 16, '\xff');
        VERIFY_CONTAINS(refusalOf(fileWith("bad", content, {.path = {}, .selection = {.allPages = true}})), "damaged");
    }

    void aGzippedFileNeedsNoSuffix() {
        VERIFY_NUMBERS(fileWith("a.gz", gzipped(textOf(cube(true, {}).path)), {.path = {}, .selection = {.page = 1}}),
                       2, 3);
    }

    void withoutItsDecoderTheLibraryIsNamed() {
        const Folder folder;
        const QString alone = QString::fromStdString(folder.path("warptally-cli"));
        QVERIFY(QFile::copy(QCoreApplication::applicationDirPath() + "/warptally-cli", alone));
        QProcess process;
        process.start(alone, {"count", QString::fromStdString(cube(false, {}).path)});
        QVERIFY(process.waitForFinished() && process.exitCode() == 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "needs CFITSIO");
    }

    void aGzippedFileFromANamedPipeOpensAgain() {
        const Folder folder;
        const std::string pipe = folder.path("pipe");
        const std::string content = gzipped(textOf(cube(false, {}).path));
        QCOMPARE(QProcess::execute("mkfifo", {QString::fromStdString(pipe)}), 0);
        const std::jthread writer([&] { std::ofstream(pipe, std::ios::binary) << content; });
        const std::shared_ptr<Dataset> first = openSource(FileSource{pipe});
        QCOMPARE(first->info().pages, 2U);
        VERIFY_NUMBERS((FileSource{.path = pipe, .selection = {.page = 1}}), 2, 3);
    }

    void aFileCutShortIsRefused() {
        for (const bool compressed : {false, true}) {
            const std::string whole = textOf(cube(compressed, {}).path);
            VERIFY_CONTAINS(refusalOf(fileWith("cut", whole.substr(0, whole.size() - 2875))), "cut short");
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(fits, FitsTest)
#include "fits_test.moc"
