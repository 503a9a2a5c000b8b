#include "engine/report/count_json.h"
#include "tests/engine/formats/array_writers.h"
#include "tests/support/counting.h"
#include "tests/support/damage.h"

#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmImageWriter.h>

namespace warptally::tests {

class DicomTest : public QObject {
    Q_OBJECT

    using Elements = std::map<std::uint32_t, std::string>; ///< Each value begins with the two letters of its kind.

    static std::string count(int value) { return "US" + packed({value}, 2); }

    static std::string encoded(const Elements& elements) {
        std::string content;
        for (auto [tag, value] : elements) {
            value.append(value.size() % 2, value.starts_with("UI") || value.starts_with('O') ? '\0' : ' ');
            const std::int64_t length = std::ssize(value) - 2;
            content += packed({tag >> 16, tag}, 2) + value.substr(0, 2) +
                       (value.starts_with('O') ? packed({0, length, length >> 16}, 2) : packed({length}, 2)) +
                       value.substr(2);
        }
        return content;
    }

    /// A CT image of one row of 16 bits, unless its elements say otherwise.
    static std::string dicomWith(const std::string& pixels, Elements elements = {}) {
        const std::string kind = "UI1.2.840.10008.5.1.4.1.1.2";
        const std::string meta =
            encoded({{0x00020002, kind}, {0x00020003, "UI1.2"}, {0x00020010, "UI1.2.840.10008.1.2.1"}});
        elements.insert({{0x00080016, kind},
                         {0x00080018, "UI1.2"},
                         {0x00080060, "CSCT"},
                         {0x00100010, "PNSECRET^NAME"},
                         {0x0008103e, "LOSECRET SCAN"},
                         {0x00280002, count(1)},
                         {0x00280004, "CSMONOCHROME2"},
                         {0x00280010, count(1)},
                         {0x00280011, count(static_cast<int>(pixels.size() / 2))},
                         {0x00280100, count(16)},
                         {0x00280101, count(16)},
                         {0x00280102, count(15)},
                         {0x00280103, count(0)},
                         {0x7fe00010, "OW" + pixels}});
        return std::string(128, '\0') + "DICM" + encoded({{0x00020000, "UL" + packed({std::ssize(meta)}, 4)}}) + meta +
               encoded(elements);
    }

    static void writeSlice(const Folder& folder, const std::string& name, const std::string& content) {
        folder.write(name, bytesFrom(std::vector(content.begin(), content.end())));
    }

    static std::string sliceAt(int depth, Elements elements = {}) {
        elements.insert(
            {{0x00200032, R"(DS0\0\)" + std::to_string(depth)}, {0x00200037, R"(DS1\0\0\0\1\0)"}, {0x00200011, "IS2"}});
        return dicomWith(packed({depth + 100}, 2), elements);
    }

private slots:
    void aScanIsInHounsfieldUnitsWithoutItsPadding() {
        // The four bits above the stored ones hold something else.
        const FileSource file = fileWith(
            "scan", dicomWith(packed({0x7fff, 0xa005, 0x0830, 1030}, 2), {{0x00280101, count(12)},
                                                                          {0x00280102, count(11)},
                                                                          {0x00280103, count(1)},
                                                                          {0x00280120, "SS" + packed({-2000}, 2)},
                                                                          {0x00281052, "DS-1024"},
                                                                          {0x00281053, "DS1"}}));
        const Result result = analyzedCount({file});
        QVERIFY(result.source.type == SampleType::I16 && result.source.unit() == "HU" && result.leftOut(0) == 1);
        QCOMPARE(meanOf(result), (-1025 - 1019 + 6) / 3.0);
        QVERIFY(countJson(result, {0}).find("SECRET") == std::string::npos);
    }

    void aPreambleMayBeATiff() { VERIFY_NUMBERS(fileWith("a.tif", dicomWith(packed({9}, 2)).replace(0, 3, "II*")), 9); }

    void coloursAreInterleavedRgb() {
        Elements elements{{0x00280002, count(3)}, {0x00280004, "CSRGB"},  {0x00280006, count(1)},
                          {0x00280011, count(2)}, {0x00280100, count(8)}, {0x00280101, count(8)},
                          {0x00280102, count(7)}};
        VERIFY_NUMBERS(fileWith("a.dcm", dicomWith("\1\2\3\4\5\6", elements)), 1, 3, 5, 2, 4, 6);
        elements[0x00280004] = "CSYBR_FULL_422";
        const FileSource file = fileWith("a.dcm", dicomWith(packed({100, 110, 128, 138}, 1), elements));
        VERIFY_NUMBERS(file, 114, 93, 100, 124, 103, 110);
        QVERIFY(openSource(file)->info().hasColors());
    }

    void everyTransferSyntaxGivesTheFrames_data() {
        using Syntax = gdcm::TransferSyntax;
        QTest::addColumn<int>("syntax");
        for (const auto syntax :
             {Syntax::ImplicitVRLittleEndian, Syntax::ExplicitVRBigEndian, Syntax::DeflatedExplicitVRLittleEndian,
              Syntax::RLELossless, Syntax::JPEGLosslessProcess14_1, Syntax::JPEGLSLossless, Syntax::JPEG2000Lossless}) {
            QTest::newRow(gdcm::TransferSyntax::GetTSString(syntax)) << static_cast<int>(syntax);
        }
    }

    void everyTransferSyntaxGivesTheFrames() {
        QFETCH(const int, syntax);
        if (syntax == gdcm::TransferSyntax::RLELossless && std::is_unsigned_v<char>) {
            QSKIP("GDCM's RLE encoder fails an assertion where char is unsigned.");
        }
        std::string pixels;
        Numbers values;
        for (int i = 0; i < 3 * 32 * 32; ++i) {
            pixels += packed({i * 7 % 1000}, 2);
            values.push_back(i * 7 % 1000);
        }
        const std::string enhanced = "UI1.2.840.10008.5.1.4.1.1.7.3";
        gdcm::ImageReader reader;
        reader.SetFileName(fileWith("plain", dicomWith(pixels, {{0x00080016, enhanced},
                                                                {0x00280008, "IS3"},
                                                                {0x00280010, count(32)},
                                                                {0x00280011, count(32)}}))
                               .path.c_str());
        gdcm::Trace::WarningOff();
        QVERIFY(reader.Read());
        gdcm::ImageChangeTransferSyntax change;
        change.SetTransferSyntax(static_cast<gdcm::TransferSyntax::TSType>(syntax));
        change.SetInput(reader.GetImage());
        QVERIFY(change.Change());
        std::ostringstream content;
        {
            gdcm::ImageWriter writer;
            writer.SetStream(content);
            writer.SetFile(reader.GetFile());
            writer.SetImage(change.GetOutput());
            QVERIFY(writer.Write());
        }
        QCOMPARE(numbersOf(fileWith("a.dcm", content.str())), values);
        QCOMPARE(faultUnderDamage("a.dcm", content.str(), {1}), "");
    }

    void aFolderIsASeriesInSliceOrder() {
        const Folder folder;
        writeSlice(folder, "1", sliceAt(5));
        writeSlice(folder, "2", sliceAt(-10));
        writeSlice(folder, "10.dcm", sliceAt(0));
        writeSlice(folder, "notes.txt", "Dear all");
        const FileSource series{folder.path("")};
        VERIFY_NUMBERS(series, 90, 100, 105);
        writeSlice(folder, "0", sliceAt(1, {{0x0020000e, "UI1.9"}, {0x00200011, "IS1"}}));
        VERIFY_NUMBERS(series, 90, 100, 105);
        VERIFY_NUMBERS(entryOf(series, "series 1"), 101);
        writeSlice(folder, "3", sliceAt(7, {{0x00281052, "DS1"}, {0x00281053, "DS0.5"}}));
        VERIFY_NUMBERS(series, 90, 100, 105, 54.5);
        QCOMPARE(failureOf({.path = series.path, .values = ValueKind::Stored}).option, Option::Values);
        for (const std::size_t size : {std::size_t{0}, std::size_t{132}, std::size_t{240}, sliceAt(0).size() - 1}) {
            writeSlice(folder, "10.dcm", sliceAt(0).substr(0, size));
            VERIFY_CONTAINS(refusalOf(series), "'10.dcm'");
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(dicom, DicomTest)
#include "dicom_test.moc"
