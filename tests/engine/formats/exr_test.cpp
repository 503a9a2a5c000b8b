#include "tests/support/opening.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>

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

    void aFileCutShortIsRefused() {
        const std::string whole = textOf(picture().path);
        VERIFY_CONTAINS(refusalOf(fileWith("cut", whole.substr(0, whole.size() - 3))), "cut short");
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(exr, ExrTest)
#include "exr_test.moc"
