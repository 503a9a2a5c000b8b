#include "tests/engine/formats/array_writers.h"

#include <blosc.h>

namespace warptally::tests {

class ZarrTest : public QObject {
    Q_OBJECT

    FileSource store(const std::map<std::string, std::string>& files) {
        const std::string root = "store" + std::to_string(++m_stores);
        for (const auto& [name, content] : files) {
            const std::filesystem::path path = std::filesystem::path(root) / name;
            std::filesystem::create_directories(m_folder.path(path.parent_path()));
            m_folder.write(path, bytesFrom(std::vector(content.begin(), content.end())));
        }
        return {m_folder.path(root)};
    }

    static std::string second(const std::string& fields, const std::string& compressor = "null",
                              const std::string& fill = "7") {
        return R"({"zarr_format": 2, "filters": null, "fill_value": )" + fill + R"(, "compressor": )" + compressor +
               ", " + fields + "}";
    }

    static std::string third(const std::string& shape, const std::string& chunk, const std::string& codecs) {
        return R"({"zarr_format": 3, "node_type": "array", "data_type": "uint16", "fill_value": 7, "shape": )" + shape +
               R"(, "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": )" + chunk +
               R"(}}, "chunk_key_encoding": {"name": "default"}, "codecs": )" + codecs + "}";
    }

    static std::string bloscOf(const std::string& bytes) {
        std::string packedBytes(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
        packedBytes.resize(static_cast<std::size_t>(blosc_compress_ctx(
            5, BLOSC_SHUFFLE, 2, bytes.size(), bytes.data(), packedBytes.data(), packedBytes.size(), "lz4", 0, 1)));
        return packedBytes;
    }

    Folder m_folder;
    int m_stores = 0;

private slots:
    void edgesAreCroppedAndMissingChunksFilled() {
        const std::string metadata =
            second(R"("shape": [3, 3], "chunks": [2, 2], "dtype": ">i2", "order": "F")", R"({"id": "blosc"})");
        const std::string chunk = bloscOf(packed({1, 2, 3, -4}, 2, true));
        const FileSource file = store({{".zarray", metadata},
                                       {".zattrs", R"({"a": NaN, "_ARRAY_DIMENSIONS": ["lat", "lon"]})"},
                                       {"0.0", chunk},
                                       {"0.1", chunk},
                                       {"1.1", chunk}});
        VERIFY_NUMBERS(file, 1, 3, 1, 2, -4, 2, 7, 7, 1);
        VERIFY_NUMBERS(FileSource{file.path + "/.zarray"}, 1, 3, 1, 2, -4, 2, 7, 7, 1);
        VERIFY_CONTAINS(noticesOf(file), "1 of 4 chunks");
        QCOMPARE(openSource(file)->info().axes.at(1).name, "lon");
        for (const std::size_t size : {std::size_t{0}, chunk.size() - 1}) {
            VERIFY_CONTAINS(refusalOf(store({{".zarray", metadata}, {"1.0", chunk.substr(0, size)}})),
                            "chunk 1.0 is cut short");
        }
    }

    void floatsMayBeFilledWithWhatIsNoNumber() {
        const std::string fields = R"("shape": [1], "chunks": [1], "dtype": "<f4", "order": "C")";
        VERIFY_NUMBERS(store({{".zarray", second(fields, "null", R"("NaN")")}}), -999);
        QVERIFY(numbersOf(store({{".zarray", second(fields, "null", R"("-Infinity")")}})).at(0) < -1e308);
        VERIFY_NUMBERS(store({{".zarray", second(fields, "null", "0.1")}}), 0.1F);
        VERIFY_CONTAINS(refusalOf(store({{".zarray", second(fields, R"({"id": "zfpy"})")}})), "codec 'zfpy'");
    }

    void aShardHasAnIndex() {
        const std::string codecs =
            R"([{"name": "sharding_indexed", "configuration": {"chunk_shape": [1, 2], "index_codecs": ["bytes"], "codecs": ["bytes", "gzip"]}}])";
        const std::string first = gzipped(packed({1, 2}, 2));
        const std::string last = gzipped(packed({3, 4}, 2));
        const std::string shard =
            last + first + packed({std::ssize(last), std::ssize(first), -1, -1, -1, -1, 0, std::ssize(last)}, 8);
        VERIFY_NUMBERS(store({{"zarr.json", third("[2, 5]", "[2, 4]", codecs)}, {"c/0/0", shard}}), 1, 2, 7, 7, 7, 7, 7,
                       3, 4, 7);
        VERIFY_CONTAINS(refusalOf(store({{"zarr.json", third("[2, 5]", "[2, 4]", codecs)},
                                         {"c/0/0", shard.substr(0, shard.size() - 1)}})),
                        "cut short");
    }

    /// RFC 3720 gives the CRC-32C of 32 zeros.
    void aChecksumIsVerified() {
        const std::string metadata = third("[1]", "[16]", R"(["bytes", "crc32c"])");
        std::string chunk = std::string(32, '\0') + packed({0x8a9136aa}, 4);
        VERIFY_NUMBERS(store({{"zarr.json", metadata}, {"c/0", chunk}}), 0);
        VERIFY_CONTAINS(refusalOf(store({{"zarr.json", metadata}, {"c/0", chunk.replace(9, 1, "x")}})), "checksum");
    }

    void anImageOpensAtFullResolutionWithItsChannels() {
        const std::string group =
            R"({"zarr_format": 3, "node_type": "group", "attributes": {"ome": {"multiscales": [{"axes": [{"name": "stain", "type": "channel"}, {"name": "x"}], "datasets": [{"path": "full"}, {"path": "1"}]}], "omero": {"channels": [{"label": "DAPI"}, {"label": "GFP"}]}}}})";
        const FileSource file = store({{"zarr.json", group},
                                       {"1/zarr.json", third("[2, 1]", "[2, 1]", R"(["bytes"])")},
                                       {"big/zarr.json", third("[9]", "[9]", R"(["bytes"])")},
                                       {"full/zarr.json", third("[2, 2]", "[2, 2]", R"(["bytes"])")},
                                       {"full/c/0/0", packed({1, 2, 3, 4}, 2)}});
        VERIFY_NUMBERS(file, 1, 3, 2, 4);
        QCOMPARE(namesOf(openSource(file)->info().channels), (std::vector<std::string>{"DAPI", "GFP"}));
    }

    void aChunkCannotLinkOutOfTheStore() {
        const FileSource file = store({{"zarr.json", third("[1]", "[1]", R"(["bytes"])")}, {"c/1", ""}});
        std::filesystem::create_symlink(fileWith("secret", "12").path, file.path + "/c/0");
        VERIFY_CONTAINS(refusalOf(file), "outside its own folder");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(zarr, ZarrTest)
#include "zarr_test.moc"
