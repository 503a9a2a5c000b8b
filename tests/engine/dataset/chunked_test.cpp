// Arrays that are read a box at a time.
#include "engine/dataset/chunked_dataset.h"
#include "tests/support/opening.h"

#include <atomic>
#include <numeric>

namespace warptally::tests {

class ChunkedTest : public QObject {
    Q_OBJECT

    /// Each sample is its own number in C order.
    class Numbered final : public Chunks {
    public:
        using Chunks::Chunks;

        void read(const Box& box, std::byte* target) override {
            ++reads;
            Shape row(box.size.size(), 1);
            row.back() = tiling().shape.back();
            auto* next = reinterpret_cast<std::uint32_t*>(target);
            for (const Box& run : Tiling{tiling().shape, row}.piecesOf(box)) {
                const std::uint64_t first = run.offsetIn({Shape(row.size()), {}}, stridesOf(tiling().shape, 1));
                std::iota(next, next + run.size.back(), static_cast<std::uint32_t>(first));
                next += run.size.back();
            }
        }

        std::atomic<std::uint64_t> reads = 0;
    };

    static std::unique_ptr<Dataset> open(const std::shared_ptr<Numbered>& chunks,
                                         std::optional<std::size_t> channelAxis = {}) {
        const std::uint64_t channels = channelAxis ? chunks->tiling().shape[*channelAxis] : 1;
        return openChunked(
            {"", "", SampleType::U32, numberedChannels(channels), volumeOf(chunks->tiling().shape) / channels}, chunks,
            channelAxis);
    }

private slots:
    void anyAxisGivesTheChannels() {
        const Shape shape{3, 5, 4, 7};
        for (const Shape& tile : {Shape{1, 1, 1, 1}, {2, 2, 3, 4}, {3, 1, 4, 2}, shape}) {
            for (std::size_t axis = 0; axis < shape.size(); ++axis) {
                const Bytes samples = readAll(*open(std::make_shared<Numbered>(Tiling{shape, tile}), axis));
                const std::uint64_t run = stridesOf(shape, 1)[axis];
                for (std::uint64_t i = 0; i < volumeOf(shape); ++i) {
                    const std::uint64_t pixel = i / shape[axis];
                    QCOMPARE(wordAt<std::uint32_t>(samples.data(), i),
                             (pixel / run * shape[axis] + i % shape[axis]) * run + pixel % run);
                }
            }
        }
    }

    /// As a series in time for each place is chunked. It is more than fits in a window.
    void tallChunksAreEachDecodedOnce() {
        const auto chunks = std::make_shared<Numbered>(Tiling{{70, 500, 510}, {70, 90, 200}});
        const std::unique_ptr<Dataset> rows = open(chunks);
        const std::shared_ptr<Dataset> tiles = rows->byTiles();
        const Bytes reordered = readAll(*tiles);
        QCOMPARE(chunks->reads.load(), 18U);
        const Bytes inOrder = readAll(*rows);
        const Tiling order = tiles->info().tileOrder.value();
        for (std::uint64_t i = 0; i < rows->info().pixels; i += 1009) {
            QCOMPARE(wordAt<std::uint32_t>(inOrder.data(), i), i);
            QCOMPARE(wordAt<std::uint32_t>(reordered.data(), i), order.inRowOrder(i));
        }
        QVERIFY(!open(std::make_shared<Numbered>(Tiling{{70, 500, 510}, {1, 90, 200}}))->byTiles());
    }

    void aReadFollowsTheStopOfItsThread() {
        std::stop_source source;
        source.request_stop();
        const StopScope scope(source.get_token());
        QVERIFY(!messageOf<Cancelled>([] { readAll(*open(std::make_shared<Numbered>(Tiling{{4}, {2}}))); }).isEmpty());
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(chunked, ChunkedTest)
#include "chunked_test.moc"
