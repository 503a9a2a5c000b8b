// Files that are counted together, and the overview that keeps them apart.
#include "engine/io/output_file.h"
#include "engine/report/overview_report.h"
#include "tests/support/counting.h"

#include <fstream>

namespace warptally::tests {

class PoolingTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderIsItsKnownFilesInNaturalOrder() {
        const Folder folder;
        writeArray(folder, "a10.npy", {5, 6});
        writeArray(folder, "a2.npy", {3, 4});
        writeArray(folder, ".hidden.npy", {9, 9});
        folder.write("notes.xyz", Bytes(3));
        std::filesystem::create_directory(folder.path("below"));
        writeArray(folder, "below/a1.npy", {9, 9});
        VERIFY_NUMBERS(FileSource{folder.path("")}, 3, 4, 5, 6);
        QCOMPARE(openSource(FileSource{folder.path("")})->info().files, 2U);
        QVERIFY(readsInAnyOrder(FileSource{folder.path("")}));
    }

    void aFileOfTheKernelInAFolderIsNotLookedInto() {
        const std::string name = textOf("/proc/self/comm");
        std::ofstream("/proc/self/comm") << "P2 1 1 9 7 ";
        const Folder folder;
        writeArray(folder, "a.npy", {3, 4});
        std::filesystem::create_symlink("/proc/self/comm", folder.path("comm"));
        VERIFY_NUMBERS(FileSource{folder.path("comm")}, 7);
        VERIFY_NUMBERS(FileSource{folder.path("")}, 3, 4);
        std::ofstream("/proc/self/comm") << name.substr(0, name.size() - 1);
    }

    void theBinsCoverAllFiles() {
        const Folder folder;
        FileSource files{writeArray(folder, "b.npy", {10, 20})};
        files.otherPaths = {writeArray(folder, "a.npy", {3000, 10, 10})};
        const Result result = analyzedCount({files});
        QCOMPARE(result.samples(0), 5U);
        QCOMPARE(meanOf(result), 610.0);
        QCOMPARE(result.histogram.outside(0, kernels::Above), 0U);
        QCOMPARE(result.summaries[0].max.value_or(Extreme{}).index, 2U);
    }

    void aRegionIsCutFromEachPicture() {
        const Folder folder;
        writePng(folder.path("1.png"), {2, 2, 8, 0, {1, 2, 3, 4}});
        writePng(folder.path("2.png"), {2, 2, 8, 0, {5, 6, 7, 8}});
        FileSource files{folder.path("")};
        files.subset.roi = PixelRegion{1, 0, 1, 2};
        VERIFY_NUMBERS(files, 2, 4, 6, 8);
    }

    void filesThatDifferOrAreDamagedAreRefusedByName() {
        const Folder folder;
        VERIFY_CONTAINS(refusalOf<FileError>({folder.path("")}), "no file of a known format");
        writeArray(folder, "a.npy", {1, 2});
        writePng(folder.path("b.png"), {1, 1, 8, 0, {1}});
        VERIFY_CONTAINS(refusalOf<FileError>({folder.path("")}), "b.png: it has u8 in one channel");
        folder.write("b.png", Bytes(40));
        VERIFY_CONTAINS(refusalOf<FileError>({folder.path("")}), "b.png");
    }

    void columnsOfOtherNamesAreNotPooledUnasked() {
        FileSource tables = fileWith("a.csv", "depth,heat\n1,20\n2,30\n");
        tables.otherPaths = {fileWith("b.csv", "heat,depth\n25,3\n35,4\n").path};
        VERIFY_CONTAINS(refusalOf<FileError>(tables), "'heat' would be counted, together with 'depth'");
        tables.selection.entry = "depth";
        VERIFY_NUMBERS(tables, 1, 2, 3, 4);
    }

    void findingsAndNoticesNameTheirFiles() {
        const Folder folder;
        for (const int file : {0, 1, 2}) {
            std::vector<std::uint8_t> values(400);
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] = static_cast<std::uint8_t>(file == 1 && i < 150 ? 255 : 50 + i / 2);
            }
            writeTiff(folder.path(std::to_string(file) + ".tif"),
                      std::vector(file == 0 ? 1 : 2, TiffPicture{20, 20, SampleType::U8, 1, bytesFrom(values)}));
        }
        FileSource files{folder.path("")};
        VERIFY_CONTAINS(noticesOf(files), "'1.tif' and 1 more: This file has 2 pages");
        files.selection.allPages = true;
        const Result result = analyzedCount({files});
        QCOMPARE(result.analysis->findings.at(0).pages, (std::vector<std::uint64_t>{1, 2}));
        VERIFY_CONTAINS(QString::fromStdString(result.analysis->findings.at(0).detail), "In '1.tif'.");
    }

    void noOutputReplacesAFileInAnInputFolder() {
        const Folder folder;
        const Folder other;
        std::filesystem::create_directory(folder.path("chunks"));
        std::filesystem::create_symlink(folder.write("chunks/0", Bytes(1)), other.path("link"));
        std::filesystem::create_symlink(other.write("far", Bytes(1)), folder.path("link"));
        const auto refusalToWrite = [&](const std::string& path) {
            return messageOf<FileError>([&] { const OutputFile file(path, {folder.path("")}); });
        };
        for (const std::string& path : {folder.path("chunks/0"), other.path("link"), folder.path("link")}) {
            VERIFY_CONTAINS(refusalToWrite(path), "in the input folder");
        }
        QCOMPARE(refusalToWrite(folder.path("new.json")) + refusalToWrite(other.write("old.json", Bytes(1))), "");
    }

    void anOverviewGoesOnPastADamagedFile() {
        const Folder folder;
        for (int file = 0; file < 70; ++file) {
            writeArray(folder, std::to_string(file) + ".npy", {file, file + 2, file + 10});
        }
        folder.write("7.npy", Bytes(40));
        const Overview overview = overviewOf({FileSource{folder.path("")}});
        QCOMPARE(overview.rows.size(), 70U);
        for (std::size_t file = 0; file < 70; ++file) {
            const OverviewRow& row = *overview.rows[file];
            QCOMPARE(row.name, folder.path(std::to_string(file) + ".npy"));
            QCOMPARE(row.problem.has_value(), file == 7);
            QVERIFY(file == 7 || (row.channels.at(0).summary.mean == file + 4 &&
                                  row.channels.at(0).percentiles.at(medianIndex) == file + 2));
        }
    }

    void rowsAreOfTheOutermostKindOrOfTheOneAskedFor() {
        const Folder folder;
        const FileSource stack{folder.path("stack.tif")};
        writeTiff(stack.path, {{1, 1, SampleType::U8, 3, bytesFrom<std::uint8_t>({1, 2, 3})},
                               {1, 1, SampleType::U8, 3, bytesFrom<std::uint8_t>({4, 5, 6})}});
        QCOMPARE(firstMeansOf({stack}), (Numbers{1, 4}));
        QCOMPARE(firstMeansOf({stack, RowKind::Channel}), (Numbers{1, 2, 3}));
        QCOMPARE(firstMeansOf({fileWith("t.csv", "a,b\n1,10\n3,30\n")}), (Numbers{2, 20}));
    }

    void aNameStaysTextInCsv() {
        const Overview overview = overviewOf({fileWith("t.csv", "=a(),b\n1,10\n3,30\n")});
        const QStringList lines = QString::fromStdString(overviewReport(overview, ReportFormat::Csv)).split('\n');
        VERIFY_CONTAINS(lines.value(1).left(8), "'=a()");
        QCOMPARE(lines.value(2).count(','), lines.value(0).count(','));
    }

private:
    static std::string writeArray(const Folder& folder, const std::string& name,
                                  std::initializer_list<std::int64_t> values) {
        const std::string file = npy("<u2", std::to_string(values.size()) + ",", packed(values, 2));
        return folder.writeText(name, file);
    }

    static Numbers firstMeansOf(const OverviewRequest& request) {
        Numbers means;
        for (const auto& row : overviewOf(request).rows) {
            means.push_back(static_cast<double>(row->channels.at(0).summary.mean));
        }
        return means;
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(pooling, PoolingTest)
#include "pooling_test.moc"
