// What saves a pass over the data, or shows something during the first.
#include "engine/dataset/decoded_once.h"
#include "engine/dataset/interleave.h"
#include "engine/io/spill_buffer.h"
#include "engine/run/local_engine.h"
#include "tests/support/opening.h"
#include "tests/support/stand_in_card.h"

#include <random>

namespace warptally::tests {

class PassesTest : public QObject {
    Q_OBJECT

    struct Counter final : Dataset {
        Counter() : Dataset({.path = "", .format = "", .type = SampleType::U32, .pixels = 1'000'003}) {
            mutableInfo().isCompressed = true;
        }

        void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
            decoded += count;
            for (std::uint32_t i = 0; i < count; ++i) {
                const auto value = static_cast<std::uint32_t>(first + i);
                std::memcpy(target + i * sizeof value, &value, sizeof value);
            }
        }

        std::uint64_t decoded = 0;
    };

    static auto figuresOf(const Profile& profile) {
        return std::tuple(profile.percentiles, profile.bottom.outer, profile.bottom.inner, profile.bottom.innerValue,
                          profile.top.outer, profile.top.inner, profile.top.innerValue, profile.step,
                          profile.peak.value, profile.peak.count);
    }

    /// The card's answers must be the CPU's.
    template <class Sample>
    void compareOnCard(const CardOpener& openCard, SampleType type, const std::vector<Sample>& pool, unsigned channels,
                       bool leavesOut) {
        std::mt19937_64 random(channels);
        std::vector<Sample> samples(std::size_t{5001} * channels);
        std::ranges::generate(samples, [&] {
            return random() % 2 == 0 ? pool[random() % pool.size()]
                                     : static_cast<Sample>(static_cast<std::int32_t>(random()) / 3.0);
        });
        FileSource source{m_folder.write("samples.bin", bytesFrom(samples)), {.type = type, .channels = channels}};
        source.subset.ignored.values.assign(leavesOut ? 1 : 0, {0, 0});
        Session session(FallbackPolicy::Lenient, openCard);
        const Result result = session.count({source});
        const OnDevice data = session.onDevice(result.whole, source.subset).value();
        const std::vector<Profile> expected = refineProfiles(*openSource(source), result.summaries, {});
        const std::vector<Profile> found = profilesOn(data, result.summaries, {}).value();
        QVERIFY2(std::ranges::equal(found, expected, {}, figuresOf, figuresOf), nameOf(type).data());
        if (!leavesOut) {
            const ValueSelection selection{
                "", type, {0, channels - 1}, {keysOf(type, 0), {keysOf(type, 7).first, keysOf(type, 1 << 28).last}}};
            const Matches onCpu = findMatches(openWhole(source), {}, {selection}).front();
            const Matches onCard =
                matchesInTiles(openWhole(source), {}, selection, matchesByTileOn(data, selection).value(), {});
            QVERIFY(onCard.pixels > mostListedMatches && onCard.pixels == onCpu.pixels &&
                    onCard.byPage == onCpu.byPage);
            QVERIFY(std::ranges::equal(onCard.first, onCpu.first, {}, &Place::x, &Place::x));
        }
    }

    void compareAllOnCard(const CardOpener& openCard) {
        for (const auto& [channels, leavesOut] : {std::pair(1U, false), {3U, false}, {1U, true}}) {
            compareOnCard<float>(openCard, SampleType::F32, {0.0F, -0.0F, 7, NAN, INFINITY, -3e38F, 1e-45F}, channels,
                                 leavesOut);
            compareOnCard<double>(openCard, SampleType::F64, {0.0, -0.0, 7, 1e300, 1e300, -HUGE_VAL}, channels,
                                  leavesOut);
            compareOnCard<std::int64_t>(openCard, SampleType::I64, {0, 7, INT64_MIN, INT64_MAX}, channels, leavesOut);
            compareOnCard<std::int32_t>(openCard, SampleType::I32, {0, 7, INT32_MAX, -1}, channels, leavesOut);
        }
    }

    Folder m_folder;

private slots:
    void percentilesAndMatchesOnAStandIn() { compareAllOnCard(cardWithMemory(1 << 30)); }

    void percentilesAndMatchesOnACard() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        compareAllOnCard(kernels::openCard);
    }

    void compressedDataIsDecodedOnce() {
        const auto source = std::make_shared<Counter>();
        const std::shared_ptr<Dataset> kept = decodedOnce(source);
        std::uint32_t value = 0;
        kept->read(600'000, 1, reinterpret_cast<std::byte*>(&value));
        QCOMPARE(value, 600'000U);
        QVERIFY(readAll(*kept) == readAll(*kept));
        QCOMPARE(source->decoded, source->info().pixels);
        QVERIFY(readAll(*kept) == readAll(*source));
    }

    void whatDoesNotFitInMemoryComesBackFromAFile() {
        const Bytes bytes = randomBytes(5 * mebibyte + 7);
        SpillBuffer buffer(2 * mebibyte);
        for (std::size_t at = 0; at < bytes.size(); at += 300'001) {
            buffer.append(std::span(bytes).subspan(at, std::min<std::size_t>(300'001, bytes.size() - at)));
        }
        Bytes back(bytes.size() - 3);
        buffer.read(3, back);
        QVERIFY(std::ranges::equal(back, std::span(bytes).subspan(3)));
    }

    void planesAreInterleaved() {
        for (const unsigned size : {1, 2, 4, 8}) {
            for (const std::size_t planes : {3, 8, 21}) {
                constexpr std::size_t pixels = 9001;
                const Bytes planar = randomBytes(planes * pixels * size);
                Bytes expected(planar.size());
                for (std::size_t i = 0; i < planes * pixels; ++i) {
                    std::copy_n(&planar[(i % planes * pixels + i / planes) * size], size, &expected[i * size]);
                }
                Bytes found(planar.size());
                interleave(planar.data(), planes, pixels, size, found.data());
                QVERIFY(found == expected);
            }
        }
    }

    void aPictureAndATableShowTheirBeginning() {
        writePng(m_folder.path("a.png"), {3, 40, 8, 0, std::vector<std::uint16_t>(120, 9)});
        for (FileSource source : {FileSource{m_folder.path("a.png")}, fileWith("a.csv", "v\n9\n9\n9\n9\n")}) {
            Bytes seen;
            const auto watcher =
                std::make_shared<const Glimpses::Watcher>([&](double share, const Glimpses::Make& make) {
                    QVERIFY(share > 0 && share < 1);
                    seen = readAll(*make());
                });
            source.glimpses.watcher = watcher;
            const Bytes all = readAll(*openWhole(source));
            QVERIFY(!seen.empty() && std::ranges::equal(seen, std::span(all).first(seen.size())));
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(passes, PassesTest)
#include "passes_test.moc"
