#include "engine/core/errors.h"
#include "engine/run/source.h"
#include "tests/support/opening.h"
#include "tests/support/suite.h"

#include <unistd.h>

#include <filesystem>

namespace warptally::tests {

class ReadersTest : public QObject {
    Q_OBJECT

    using Octets = std::vector<std::uint8_t>;

private slots:
    void pngGivesStoredValues() {
        for (const auto& [depth, colorType, channels] :
             {std::array{1, 0, 1}, {4, 0, 1}, {8, 4, 2}, {8, 2, 3}, {16, 0, 1}, {16, 6, 4}}) {
            for (const bool interlaced : {false, true}) {
                PngPicture picture{13, 7, depth, colorType, {}, interlaced};
                for (int i = 0; i < 13 * 7 * channels; ++i) {
                    picture.samples.push_back(static_cast<std::uint16_t>(i * 7919 % (1 << depth)));
                }
                writePng(m_folder.path("misnamed.JPG"), picture);
                const auto dataset = openSource(FileSource{m_folder.path("misnamed.JPG")});
                QCOMPARE(dataset->info().channelCount(), static_cast<unsigned>(channels));
                QVERIFY(readAll(*dataset) == (depth == 16
                                                  ? bytesFrom(picture.samples)
                                                  : bytesFrom(Octets(picture.samples.begin(), picture.samples.end()))));
            }
        }
    }

    void aPngPaletteGivesColoursOrIndexes() {
        PngPicture picture{2, 1, 2, 3, {1, 0}, false, {{10, 20, 30}, {40, 50, 60}}, {99}};
        FileSource file{m_folder.path("palette.png")};
        writePng(file.path, picture);
        QVERIFY(readAll(*openSource(file)) == bytesFrom(Octets{40, 50, 60, 255, 10, 20, 30, 99}));
        QVERIFY(readAll(*openSource(FileSource{file.path, {}, {}, PaletteUse::Index})) == bytesFrom(Octets{1, 0}));
        picture.samples[0] = 3;
        writePng(file.path, picture);
        VERIFY_CONTAINS(messageOf<DecodeError>([&] { readAll(*openSource(file)); }), "palette");
    }

    void aJpegThatPromisesTooMuchIsRefusedUnread() {
        writeJpeg(m_folder.path("small.jpg"), 8, 8, Bytes(192));
        std::string content = textOf(m_folder.path("small.jpg"));
        content.replace(content.find("\xff\xc0") + 5, 4, packed({30000, 30000}, 2, true));
        VERIFY_CONTAINS(refusalOf(fileWith("vast.jpg", content)), "promises more");
    }

    void jpegGivesDecodedColours() {
        Octets flat;
        for (int i = 0; i < 40 * 24; ++i) {
            flat.insert(flat.end(), {200, 100, 30});
        }
        for (const bool progressive : {false, true}) {
            writeJpeg(m_folder.path("flat.jpg"), 40, 24, bytesFrom(flat), progressive);
            const Bytes decoded = readAll(*openSource(FileSource{m_folder.path("flat.jpg")}));
            QVERIFY(std::ranges::equal(decoded, flat, [](std::byte got, int stored) {
                return std::abs(std::to_integer<int>(got) - stored) <= 1;
            }));
        }
    }

    void tiffGivesStoredValuesInAnyLayout() {
        constexpr int lzw = 5;
        for (const SampleType type :
             {SampleType::U8, SampleType::I16, SampleType::F16, SampleType::F32, SampleType::U64}) {
            for (unsigned layout = 0; layout < 16; ++layout) {
                const TiffPicture page{37,
                                       21,
                                       type,
                                       3,
                                       randomBytes(std::size_t{37} * 21 * 3 * bytesOf(type)),
                                       (layout & 1) != 0 ? lzw : 1,
                                       (layout & 2) != 0,
                                       (layout & 4) != 0,
                                       (layout & 8) != 0};
                writeTiff(m_folder.path("page.tif"), {page});
                const auto dataset = openSource(FileSource{m_folder.path("page.tif")});
                QCOMPARE(dataset->info().type, type);
                QVERIFY(readAll(*dataset) == page.samples);
                Bytes part(500 * dataset->info().pixelBytes());
                dataset->read(101, 500, part.data());
                QVERIFY(std::equal(part.begin(), part.end(), &page.samples[101 * dataset->info().pixelBytes()]));
            }
        }
    }

    void packedTiffIsNotRescaledOrInverted() {
        TiffPicture page{3, 1, SampleType::U16, 1, bytesFrom(Octets{0xff, 0xf0, 0x01, 0xab, 0xc0})};
        page.packedBits = 12;
        writeTiff(m_folder.path("packed.tif"), {page});
        QVERIFY(readAll(*openSource(FileSource{m_folder.path("packed.tif")})) ==
                bytesFrom(std::vector<std::uint16_t>{4095, 1, 0xabc}));
    }

    void aStackSaysThatOnePageIsCounted() {
        writeTiff(m_folder.path("stack.tif"),
                  {{2, 2, SampleType::U8, 1, randomBytes(4, 1)}, {3, 1, SampleType::U8, 1, randomBytes(3, 2)}});
        FileSource file{m_folder.path("stack.tif"), {}, {.page = 1}};
        QVERIFY(readAll(*openSource(file)) == randomBytes(3, 2));
        QCOMPARE(openSource(file)->info().notices.at(0).kind, Diagnostic::Part);
        file.selection.page = 2;
        QCOMPARE(failureOf(file).option, Option::Page);
    }

    void rawDataTakesTypeOrderAndOffset() {
        const std::string path = m_folder.write("raw.bin", bytesFrom(Octets{9, 1, 2, 3, 4, 5}));
        const auto dataset = openSource(FileSource{path, {.type = SampleType::U16, .bigEndian = true, .offset = 1}});
        QVERIFY(readAll(*dataset) == bytesFrom(std::vector<std::uint16_t>{0x102, 0x304}));
        VERIFY_CONTAINS(dataset->info().notices.at(0).text.c_str(), "1 byte");
        QCOMPARE(failureOf({path, {.length = 7}}).option, Option::Length);
        QCOMPARE(openSource(FileSource{m_folder.write("empty.png", {})})->info().pixels, 0U);
        QVERIFY(openSource(FileSource{"/proc/self/status"})->info().pixels > 0); // Its size reads as zero.
    }

    void aPipeCanBeOpenedAgainAsAnotherType() {
        std::array<int, 2> ends{};
        QCOMPARE(::pipe(ends.data()), 0);
        QCOMPARE(::write(ends[1], "abcdef", 6), 6);
        ::close(ends[1]);
        const std::string path = "/dev/fd/" + std::to_string(ends[0]);
        QCOMPARE(openSource(FileSource{path})->info().pixels, 6U);
        QCOMPARE(openSource(FileSource{path, {.type = SampleType::U16}})->info().pixels, 3U);
        ::close(ends[0]);
    }

    void aFileCutAnywhereIsRefused() {
        const Bytes pixels = randomBytes(std::size_t{32} * 32 * 3);
        writePng(m_folder.path("whole.png"), {32, 32, 8, 2, std::vector<std::uint16_t>(pixels.size(), 7)});
        writeJpeg(m_folder.path("whole.jpg"), 32, 32, pixels);
        writeTiff(m_folder.path("whole.tif"), {{32, 32, SampleType::U8, 3, pixels, 8}});
        for (const std::string extension : {".png", ".jpg", ".tif"}) {
            const Bytes whole = contentOf(m_folder.path("whole" + extension));
            for (std::ptrdiff_t size = 1; size < std::ssize(whole) - 64; size += 13) {
                const FileSource file{m_folder.write("cut" + extension, Bytes(whole.begin(), whole.begin() + size))};
                VERIFY_CONTAINS(messageOf<DecodeError>([&] { readAll(*openSource(file)); }),
                                ("cut" + extension).c_str());
                QCOMPARE(openSource(FileSource{file.path, {.forced = true}})->info().pixels,
                         static_cast<std::uint64_t>(size));
            }
        }
    }

    void damagedDataIsRefused() {
        writeTiff(m_folder.path("whole.tif"), {{32, 32, SampleType::U8, 1, Bytes(1024), 8}});
        Bytes content = contentOf(m_folder.path("whole.tif"));
        std::fill_n(content.begin() + 8, 8, std::byte{0xff});
        VERIFY_CONTAINS(
            messageOf<DecodeError>([&] { readAll(*openSource(FileSource{m_folder.write("bad.tif", content)})); }),
            "damaged");
    }

    void otherFailuresNameTheirCause() {
        const auto failure = [](const FileSource& file) { return messageOf<Error>([&] { openSource(file); }); };
        VERIFY_CONTAINS(failure({m_folder.path("absent")}), "no such file");
        const Folder empty;
        VERIFY_CONTAINS(failure({empty.path("")}), "this folder has no file");
        VERIFY_CONTAINS(failure({"/dev/zero"}), "no known end");
        writePng(m_folder.path("one.png"), {1, 1, 8, 0, {0}});
        VERIFY_CONTAINS(failure({m_folder.path("one.png"), {.offset = 4}}), "offset: it describes raw data");

        const auto shrinking = openSource(FileSource{m_folder.write("shrinks.bin", Bytes(100))});
        std::filesystem::resize_file(m_folder.path("shrinks.bin"), 50);
        VERIFY_CONTAINS(messageOf<FileError>([&] { readAll(*shrinking); }), "became shorter");
    }

private:
    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(readers, ReadersTest)
#include "readers_test.moc"
