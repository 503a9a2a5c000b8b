#include "engine/run/entry_table.h"
#include "tests/support/opening.h"

#include <zip.h>

namespace warptally::tests {

class TensorsTest : public QObject {
    Q_OBJECT

private slots:
    void npyGivesItsSamples() {
        VERIFY_NUMBERS(fileWith("a", npy(">i2", "2,", packed({-2, 300}, 2, true))), -2, 300);
        VERIFY_NUMBERS(fileWith("a", npy("<f2", "", packed({0x3e00}, 2))), 1.5);
        VERIFY_NUMBERS(fileWith("a", npy("|V2", "1,", packed({0xbfc0}, 2))), -1.5);
        VERIFY_CONTAINS(noticesOf(fileWith("a", npy("|V2", "1,", "12"))), "bf16");
        VERIFY_CONTAINS(refusalOf(fileWith("a", npy("<c8", "1,", "12345678"))), "complex");
        VERIFY_CONTAINS(refusalOf(fileWith("a", npy("<u2", "4294967296, 4294967296", "12"))), "cut short");
    }

    void channelsFollowTheirAxisInEitherOrder() {
        const FileSource two{{}, {.channels = 2}};
        const std::string data = packed({1, 2, 3, 4, 5, 6}, 1);
        VERIFY_NUMBERS(fileWith("a", npy("|u1", "3, 2", data), two), 1, 2, 3, 4, 5, 6);
        VERIFY_NUMBERS(fileWith("a", npy("|u1", "3, 2", data, true), two), 1, 4, 2, 5, 3, 6);
        VERIFY_NUMBERS(fileWith("a", npy("|u1", "2, 3", data), two), 1, 4, 2, 5, 3, 6);
        QCOMPARE(failureOf(fileWith("a", npy("|u1", "5,", data), two)).option, Option::ChannelCount);
    }

    void npzIsChosenFromAndVerified() {
        FileSource file = fileWith("a.npz", "", {.path = {}, .selection = {"b"}});
        const std::array arrays{npy("|u1", "1,", "x"), npy("|u1", "3,", "QRS")};
        zip_t* const zip = zip_open(file.path.c_str(), ZIP_TRUNCATE, nullptr);
        zip_file_add(zip, "a.npy", zip_source_buffer(zip, arrays[0].data(), arrays[0].size(), 0), 0);
        zip_file_add(zip, "b.npy", zip_source_buffer(zip, arrays[1].data(), arrays[1].size(), 0), 0);
        zip_set_file_compression(zip, 1, ZIP_CM_STORE, 0);
        QCOMPARE(zip_close(zip), 0);
        VERIFY_NUMBERS(file, 'Q', 'R', 'S');
        QVERIFY(readsInAnyOrder(file));
        std::string content = textOf(file.path);
        content.at(content.find("QRS")) = 'Z';
        VERIFY_CONTAINS(refusalOf(fileWith("bad.npz", content, file)), "CRC");
    }

    /// Reading the list again for each tensor would take minutes for a model with thousands.
    void aTableOfTensorsOpensItsFileOnce() {
        const std::string header = R"({"z":{"dtype":"F4_E2M1","shape":[1],"data_offsets":[0,1]},)"
                                   R"("w":{"dtype":"BF16","shape":[4],"data_offsets":[1,9]}})";
        const std::string path = fileWith("gone", packed({std::ssize(header)}, 8) + header + "x" +
                                                      packed({0x3fc0, 0x7fc0, 0xff80, 0xffc1}, 2))
                                     .path;
        const EntryRows rows = summarizeEntries(path, {{}, [&](const EntryRows&) { std::filesystem::remove(path); }});
        VERIFY_CONTAINS(rows.at(0).problem.c_str(), "F4_E2M1");
        QCOMPARE(static_cast<double>(rows.at(1).summary.value().mean), 1.5);
        QCOMPARE(rows[1].nan, 2U);
        QCOMPARE(rows[1].infinite, 1U);
    }

    void safetensorsListsItsTensors() {
        const std::string header = R"({"z":{"dtype":"F4_E2M1","shape":[1],"data_offsets":[0,1]},)"
                                   R"("w":{"dtype":"BF16","shape":[1,2],"data_offsets":[1,5]}})";
        const std::string content = packed({std::ssize(header)}, 8) + header + "x" + packed({0x3fc0, 0xc000}, 2);
        FileSource file = fileWith("model", content);
        VERIFY_NUMBERS(file, 1.5, -2);
        QCOMPARE(shapeOf(openSource(file)->info().entries.at(1).axes), (std::vector<std::uint64_t>{1, 2}));
        file.selection.entry = "z";
        VERIFY_CONTAINS(refusalOf(file), "F4_E2M1");
        VERIFY_CONTAINS(refusalOf(fileWith("cut", content.substr(0, content.size() - 1))), "cut short");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(tensors, TensorsTest)
#include "tensors_test.moc"
