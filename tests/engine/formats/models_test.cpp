// PyTorch checkpoints, GGUF, 8-bit floats and shards.
#include "tests/engine/formats/array_writers.h"

#include <nlohmann/json.hpp>

namespace warptally::tests {

class ModelsTest : public QObject {
    Q_OBJECT

    static std::string safetensorsWith(const std::string& name, const std::string& type, const std::string& codes) {
        const nlohmann::json tensor{{"dtype", type}, {"shape", {codes.size()}}, {"data_offsets", {0, codes.size()}}};
        const std::string header = nlohmann::json{{name, tensor}}.dump();
        return packed({std::ssize(header)}, 8) + header + codes;
    }

    static std::string twelve() { return packed({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 2); }

private slots:
    void aViewGivesItsOwnSamples() {
        const auto view = [](int offset, const std::vector<int>& shape, const std::vector<int>& strides) {
            return fileWith("model.bin", checkpoint(pickledTensor("Short", offset, shape, strides), twelve()));
        };
        VERIFY_NUMBERS(view(9, {3}, {1}), 9, 10, 11);
        VERIFY_NUMBERS(view(1, {2, 3}, {1, 4}), 1, 5, 9, 2, 6, 10);
        VERIFY_NUMBERS(view(3, {2, 2}, {0, 2}), 3, 5, 3, 5);
        VERIFY_NUMBERS(view(7, {}, {}), 7);
        VERIFY_CONTAINS(refusalOf(view(10, {3}, {1})), "past its storage");
        VERIFY_CONTAINS(refusalOf(view(0, {1 << 30, 1 << 30}, {0, 0})), "past the limit");
    }

    void nestedKeysAreJoinedWithDots() {
        const std::string tensor = pickledTensor("Short", 2, {1}, {1}) + "q\1";
        const std::string parameter = "ctorch._utils\n_rebuild_parameter\nh\1\x88}\x87R";
        const std::string layer =
            "cnet\nLayer\n)\x81}" + pickledText("_parameters") + "}" + pickledText("bias") + parameter + "ssb";
        const FileSource file =
            fileWith("a.pt", checkpoint("}q\2(" + pickledText("state") + "}K\7]" + tensor + "as" +
                                            pickledText("itself") + "h\2" + pickledText("head") + layer + "u",
                                        twelve()));
        QCOMPARE(entryNames(openSource(file)->info()), (std::vector<std::string>{"state.7.0", "head.bias"}));
        VERIFY_NUMBERS(entryOf(file, "head.bias"), 2);
    }

    void nothingInAPickleIsRun() {
        const Folder folder;
        const std::string call = "cos\nmkdir\n" + pickledText(folder.path("made")) + "\x85R";
        VERIFY_NUMBERS(fileWith("a.pt", checkpoint("(" + call + pickledTensor("Short", 4, {1}, {1}) + "t", twelve())),
                       4);
        QVERIFY(!std::filesystem::exists(folder.path("made")));
        VERIFY_CONTAINS(refusalOf(fileWith("a.pt", checkpoint(")" + std::string(300, '\x85'), ""))), "nested");
        VERIFY_CONTAINS(refusalOf(fileWith("a.pt", checkpoint("h\5", ""))), "makes no sense");
    }

    void aCheckpointFromBeforeZipOpens() {
        const std::string content =
            "\x80\2\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.\x80\2M\xe9\3.\x80\2}.\x80\2" +
            pickledTensor("Short", 10, {2}, {1}) + ".\x80\2]" + pickledText("0") + "a." + packed({12}, 8) + twelve();
        VERIFY_NUMBERS(fileWith("old", content), 10, 11);
        VERIFY_CONTAINS(refusalOf(fileWith("old", content.substr(0, content.size() - 1))), "cut short");
    }

    /// The values are those of "FP8 Formats for Deep Learning", by Micikevicius and others.
    void eightBitFloatsAreExact() {
        const std::string codes = packed({1, 8, 0x38, 0xfb, 0x7e, 0x7f}, 1);
        VERIFY_NUMBERS(fileWith("a", safetensorsWith("w", "F8_E4M3", codes)), 0x1p-9, 0x1p-6, 1, -352, 448, -999);
        VERIFY_NUMBERS(fileWith("a", safetensorsWith("w", "F8_E5M2", codes)), 0x1p-16, 0x1p-13, 0.5, -57344, -999,
                       -999);
        VERIFY_NUMBERS(fileWith("a.pt", checkpoint(pickledTensor("Untyped", 0, {3}, {2}, "float8_e4m3fnuz"), codes)),
                       0x1p-10, 0.5, 224);
    }

    /// The sums are from the `gguf` package for Python, on the same bytes.
    void quantisedBlocksGiveTheirValues_data() {
        QTest::addColumn<int>("type");
        QTest::addColumn<int>("bytes");
        QTest::addColumn<double>("weightedSum");
        QTest::newRow("Q4_0") << 2 << 288 << -18819.685321331024;
        QTest::newRow("Q4_1") << 3 << 320 << -114629.69701367617;
        QTest::newRow("Q5_0") << 6 << 352 << 17480.52723813057;
        QTest::newRow("Q5_1") << 7 << 384 << 87921.27674645185;
        QTest::newRow("Q8_0") << 8 << 544 << 5313.160150647163;
        QTest::newRow("Q2_K") << 10 << 168 << 68125.91801261902;
        QTest::newRow("Q3_K") << 11 << 220 << 20219.717668533325;
        QTest::newRow("Q4_K") << 12 << 288 << 369395.80742645264;
        QTest::newRow("Q5_K") << 13 << 352 << 3464992.0061045885;
        QTest::newRow("Q6_K") << 14 << 420 << 10255.795579433441;
    }

    void quantisedBlocksGiveTheirValues() {
        QFETCH(const int, type);
        QFETCH(const int, bytes);
        std::string blocks;
        for (int i = 0; i < bytes; ++i) { // At odd places, which have the exponents, no infinity arises.
            blocks += static_cast<char>((i * i * 7 + i * 29 + 3) % 251 & (i % 2 == 0 ? 0xff : 0xbf));
        }
        const FileSource file = fileWith("a.gguf", ggufWith(type, {256, 2}, blocks));
        double sum = 0;
        for (double weight = 1; const double value : numbersOf(file)) {
            sum += weight++ * value;
        }
        QTEST(sum, "weightedSum");
        QVERIFY(readsInAnyOrder(file));
    }

    void anotherGgufTypeIsNamed() {
        VERIFY_CONTAINS(refusalOf(fileWith("a.gguf", ggufWith(20, {32}, std::string(18, 'x')))), "IQ4_NL");
        VERIFY_CONTAINS(refusalOf(fileWith("a.gguf", ggufWith(20, {32}, std::string(17, 'x')))), "cut short");
    }

    void shardsAreOneModel() {
        fileWith("1.safetensors", safetensorsWith("a", "U8", "\1"));
        fileWith("2.bin", checkpoint("}" + pickledText("b") + pickledTensor("Short", 5, {1}, {1}) + "s", twelve()));
        const FileSource index = fileWith("m.safetensors.index.json",
                                          R"({"weight_map": {"a": "1.safetensors", "b": "2.bin", "c": "3.bin"}})");
        VERIFY_NUMBERS(entryOf(index, "a"), 1);
        VERIFY_NUMBERS(entryOf(index, "b"), 5);
        VERIFY_CONTAINS(noticesOf(index), "not whole");
        VERIFY_CONTAINS(refusalOf(entryOf(index, "c")), "'3.bin' is missing");
    }

    void shardsStayInTheirFolder() {
        const Folder elsewhere;
        const std::string outside = fileWith("1.safetensors", safetensorsWith("a", "U8", "\1")).path;
        std::filesystem::create_symlink(outside, elsewhere.path("link"));
        const auto indexOf = [](const std::string& shard) {
            return nlohmann::json{{"weight_map", {{"a", shard}}}}.dump();
        };
        for (const std::string& shard : {outside, std::filesystem::relative(outside, elsewhere.path("")).string(),
                                         std::string("link"), std::string("https://example.invalid/1")}) {
            const std::string text = indexOf(shard);
            VERIFY_CONTAINS(refusalOf({elsewhere.write("m.json", bytesFrom(std::vector(text.begin(), text.end())))}),
                            "outside its own folder");
        }
        // In a download cache, the index and its shards are all links into one folder.
        std::filesystem::create_symlink(fileWith("blob", indexOf("link")).path, elsewhere.path("cached.json"));
        VERIFY_NUMBERS(FileSource{elsewhere.path("cached.json")}, 1);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(models, ModelsTest)
#include "models_test.moc"
