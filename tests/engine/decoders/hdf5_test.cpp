#include "tests/engine/formats/array_writers.h"
#include "tests/support/counting.h"
#include "tests/support/damage.h"

#include <hdf5.h>

namespace warptally::tests {

class Hdf5Test : public QObject {
    Q_OBJECT

    /// Closes all that was made in it when it goes.
    struct Writer {
        explicit Writer(const std::string& path) : file(create(path)) {}
        Writer(const Writer&) = delete;
        Writer& operator=(const Writer&) = delete;
        ~Writer() { H5Fclose(file); }

        static hid_t create(const std::string& path) {
            const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
            H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
            return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
        }

        static hid_t spaceOf(const std::vector<hsize_t>& shape) {
            return H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
        }

        hid_t add(const char* name, hid_t type, const std::vector<hsize_t>& shape, const Numbers& values,
                  hid_t creation = H5P_DEFAULT) const {
            const hid_t links = H5Pcreate(H5P_LINK_CREATE);
            H5Pset_create_intermediate_group(links, 1);
            const hid_t dataset = H5Dcreate2(file, name, type, spaceOf(shape), links, creation, H5P_DEFAULT);
            if (!values.empty()) {
                H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
            }
            return dataset;
        }

        static void set(hid_t object, const char* name, double value) {
            H5Awrite(H5Acreate2(object, name, H5T_IEEE_F64LE, spaceOf({}), H5P_DEFAULT, H5P_DEFAULT), H5T_NATIVE_DOUBLE,
                     &value);
        }

        hid_t file;
    };

    static hid_t chunked(const std::vector<hsize_t>& chunk) {
        const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data());
        H5Pset_shuffle(creation);
        H5Pset_deflate(creation, 1);
        return creation;
    }

    static FileSource written(const std::string& path, const std::function<void(const Writer&)>& fill) {
        fill(Writer(path));
        return {path};
    }

    Folder m_folder;

private slots:
    void arraysAreFoundByPathOrName() {
        const FileSource file = written(m_folder.path("a.h5"), [](const Writer& out) {
            out.add("a/x", H5T_STD_I16BE, {2}, {-1, 2});
            out.add("b/x", H5T_IEEE_F64LE, {}, {2.5});
            out.add("b/large", H5T_STD_U32BE, {2, 3}, {1, 2, 3, 4, 5, 6}, chunked({2, 2}));
            out.add("text", H5T_C_S1, {99}, {});
            H5Lcreate_soft("/b", out.file, "same", H5P_DEFAULT, H5P_DEFAULT);
            H5Lcreate_soft("/", out.file, "b/circle", H5P_DEFAULT, H5P_DEFAULT);
            H5Lcreate_soft("/gone", out.file, "broken", H5P_DEFAULT, H5P_DEFAULT);
        });
        VERIFY_NUMBERS(file, 1, 2, 3, 4, 5, 6);
        QVERIFY(readsInAnyOrder(entryOf(file, "large")));
        VERIFY_NUMBERS(entryOf(file, "a/x"), -1, 2);
        VERIFY_NUMBERS(entryOf(file, "/same/x"), 2.5);
        VERIFY_CONTAINS(refusalOf<UsageError>(entryOf(file, "x")), "whole path");
        VERIFY_CONTAINS(refusalOf(entryOf(file, "text")), "type text");
        VERIFY_CONTAINS(refusalOf(entryOf(file, "broken")), "leads nowhere");
        VERIFY_NUMBERS(fileWith("a.h5.gz", gzipped(textOf(file.path))), 1, 2, 3, 4, 5, 6);
        QCOMPARE(faultUnderDamage("a.h5", textOf(file.path), {8}), "");
    }

    void onlyNetcdfIsScaledByDefault() {
        for (const auto& [name, mean] : {std::pair("a.h5", 3.0), {"a.nc", 1.5}}) {
            const Result result = analyzedCount({written(m_folder.path(name), [](const Writer& out) {
                const hid_t dataset = out.add("v", H5T_STD_I16LE, {3}, {2, -9, 4});
                Writer::set(dataset, "scale_factor", 0.5);
                Writer::set(dataset, "_FillValue", -9);
            })});
            QVERIFY(result.leftOut(0) == 1 && meanOf(result) == mean);
        }
    }

    void unwrittenChunksAreTheFillValue() {
        const FileSource file = written(m_folder.path("a.h5"), [](const Writer& out) {
            const hid_t creation = chunked({2});
            const int fill = 7;
            H5Pset_fill_value(creation, H5T_NATIVE_INT, &fill);
            out.add("few", H5T_STD_U8LE, {3}, {}, creation);
            out.add("endless", H5T_STD_U8LE, {hsize_t{1} << 50}, {}, creation);
        });
        VERIFY_NUMBERS(entryOf(file, "few"), 7, 7, 7);
        VERIFY_CONTAINS(noticesOf(entryOf(file, "few")), "2 of 2 chunks");
        VERIFY_CONTAINS(refusalOf(file), "past the limit");
    }

    void extremesKeepTheirPlacesInTallChunks() {
        const FileSource file = written(m_folder.path("a.h5"), [](const Writer& out) {
            Numbers values(std::size_t{40} * 300 * 400, 1);
            values[4'000'123] = 9;
            values[399] = -3;
            out.add("v", H5T_IEEE_F32LE, {40, 300, 400}, values, chunked({40, 64, 128}));
        });
        const Result result = analyzedCount({file});
        QCOMPARE(result.summaries[0].max.value().index, 4'000'123U);
        QCOMPARE(result.summaries[0].min.value().index, 399U);
        QVERIFY(result.analysis->profiles.at(0).percentiles.at(medianIndex) == 1);
    }

    void aMissingFilterIsNamed() {
        const FileSource file = written(m_folder.path("a.h5"), [](const Writer& out) {
            const hid_t creation = chunked({2});
            H5Pset_filter(creation, 32013, H5Z_FLAG_OPTIONAL, 0, nullptr);
            out.add("v", H5T_STD_U8LE, {2}, {1, 2}, creation);
        });
        VERIFY_CONTAINS(refusalOf(file), "filter zfp");
    }

    void otherFilesAreReadOnlyInItsFolder_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("refusal");
        QTest::newRow("beside") << "other"
                                << "";
        QTest::newRow("below") << "below/other"
                               << "";
        QTest::newRow("above") << "../other"
                               << "outside its own folder";
        QTest::newRow("absolute") << QString::fromStdString(m_folder.path("other")) << "outside its own folder";
        QTest::newRow("URL") << "https://example.invalid/other"
                             << "outside its own folder";
        QTest::newRow("missing") << "gone"
                                 << "missing";
    }

    void otherFilesAreReadOnlyInItsFolder() {
        QFETCH(const QString, name);
        QFETCH(const QString, refusal);
        std::filesystem::create_directories(m_folder.path("own/below"));
        for (const std::string stem : {"other", "own/other", "own/below/other"}) {
            written(m_folder.path(stem + ".h5"), [](const Writer& out) { out.add("v", H5T_STD_U8LE, {2}, {5, 6}); });
            m_folder.write(stem + ".bin", bytesFrom<char>({5, 6}));
        }
        const std::string stem = name.toStdString();
        const FileSource file = written(m_folder.path("own/a.h5"), [&](const Writer& out) {
            H5Lcreate_external((stem + ".h5").c_str(), "v", out.file, "link", H5P_DEFAULT, H5P_DEFAULT);
            const hid_t stored = H5Pcreate(H5P_DATASET_CREATE);
            H5Pset_external(stored, (stem + ".bin").c_str(), 0, H5F_UNLIMITED);
            out.add("storage", H5T_STD_U8LE, {2}, {}, stored);
            out.add("short", H5T_STD_U8LE, {3}, {}, stored);
            const hid_t mapped = H5Pcreate(H5P_DATASET_CREATE);
            H5Pset_virtual(mapped, Writer::spaceOf({2}), (stem + ".h5").c_str(), "v", Writer::spaceOf({2}));
            out.add("virtual", H5T_STD_U8LE, {2}, {}, mapped);
        });
        for (const char* const entry : {"link", "storage", "virtual"}) {
            if (refusal.isEmpty()) {
                VERIFY_NUMBERS(entryOf(file, entry), 5, 6);
            }
            VERIFY_CONTAINS(refusalOf(entryOf(file, entry)), refusal);
        }
        VERIFY_CONTAINS(refusalOf(entryOf(file, "short")), refusal.isEmpty() ? "cut short" : refusal);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(hdf5, Hdf5Test)
#include "hdf5_test.moc"
