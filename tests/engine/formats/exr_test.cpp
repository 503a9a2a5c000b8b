#include "tests/engine/formats/exr_writer.h"

namespace warptally::tests {

class ExrTest : public QObject {
    Q_OBJECT

    /// 2 × 2 pixels away from the origin: R of floats, and B of one subsampled integer.
    static FileSource picture() {
        FileSource file = fileWith("a.exr", "");
        const Imath::Box2i window({-2, 4}, {-1, 5});
        const std::array<float, 4> red{0.5, 1, 2, 3};
        const std::uint32_t blue = 4'000'000'001;
        Imf::Header header(window, window);
        header.channels().insert("R", Imf::Channel(Imf::FLOAT));
        header.channels().insert("B", Imf::Channel(Imf::UINT, 2, 2));
        Imf::FrameBuffer frame;
        frame.insert("R", Imf::Slice::Make(Imf::FLOAT, red.data(), window));
        frame.insert("B", Imf::Slice::Make(Imf::UINT, &blue, window, 4, 4, 2, 2));
        Imf::OutputFile output(file.path.c_str(), header);
        output.setFrameBuffer(frame);
        output.writePixels(2);
        return file;
    }

    /// With another last column and row in its header.
    static FileSource withCorner(std::string content, int x, int y) {
        return fileWith("a.exr", content.replace(content.find("dataWindow") + 29, 8, packed({x, y}, 4)));
    }

private slots:
    void mixedChannelsAreExactAndInOrder() {
        constexpr double blue = 4'000'000'001;
        VERIFY_NUMBERS(picture(), 0.5, blue, 1, blue, 2, blue, 3, blue);
        Numbers last(2);
        openSource(picture())->read(3, 1, reinterpret_cast<std::byte*>(last.data()));
        QCOMPARE(last, (Numbers{3, blue}));
        QVERIFY(readsInAnyOrder(picture()));
    }

    void aTableOfBlocksThatIsEmptyIsMadeAnew() {
        const Numbers expected = numbersOf(picture());
        std::string content = textOf(picture().path);
        std::size_t table = 0; // The only block follows its own offset.
        while (content.substr(table, 8) != packed({static_cast<std::int64_t>(table) + 8}, 8)) {
            ++table;
        }
        QCOMPARE(numbersOf(fileWith("open", content.replace(table, 8, 8, '\0'))), expected);
        for (const std::size_t size : {table + 8, content.size() - 3}) {
            VERIFY_CONTAINS(refusalOf(fileWith("cut", content.substr(0, size))), "cut short");
        }
    }

    void blocksOfEveryCodecAreReadInAnyOrder_data() {
        QTest::addColumn<int>("codec");
        QTest::addColumn<bool>("tiled");
        for (int codec = Imf::NO_COMPRESSION; codec <= Imf::DWAB_COMPRESSION; ++codec) {
            QTest::addRow("codec %d in rows", codec) << codec << false;
            QTest::addRow("codec %d in tiles", codec) << codec << true;
        }
    }

    void blocksOfEveryCodecAreReadInAnyOrder() {
        QFETCH(const int, codec);
        QFETCH(const bool, tiled);
        const FileSource file = fileWith("a.exr", exrWith(codec, tiled, 70, 300));
        const Numbers numbers = numbersOf(file);
        QCOMPARE(numbers.size(), 3U * 70 * 300);
        for (std::size_t pixel = 0; pixel < numbers.size() / 3; ++pixel) {
            QCOMPARE(numbers[3 * pixel + 2],
                     std::floor(static_cast<double>(pixel) / 9)); // No codec loses anything of integers.
        }
        QVERIFY(readsInAnyOrder(file));
    }

    void aBlockWithTooFewSamplesIsRefused_data() { blocksOfEveryCodecAreReadInAnyOrder_data(); }

    void aBlockWithTooFewSamplesIsRefused() {
        QFETCH(const int, codec);
        QFETCH(const bool, tiled);
        if (codec == Imf::PIZ_COMPRESSION) {
            QSKIP("OpenEXR decodes zeros where the bits of a PIZ block end, and does not tell.");
        }
        QVERIFY(!refusalOf(withCorner(exrWith(codec, tiled, 70, 20), 70 + 15, 19)).isEmpty());
    }

    void aSidePastTheLimitIsRefused() {
        VERIFY_CONTAINS(refusalOf(withCorner(exrWith(Imf::ZIP_COMPRESSION, false, 8, 8), 7, 1 << 24)), "16,777,216");
    }

    void aFileCutShortIsRefused() {
        const std::string whole = textOf(picture().path);
        VERIFY_CONTAINS(refusalOf(fileWith("cut", whole.substr(0, whole.size() - 3))), "cut short");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(exr, ExrTest)
#include "exr_test.moc"
