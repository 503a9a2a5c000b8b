// Percentiles, findings, matches, entropy and zoom, against sorting and counting by hand.
#include "app/options/shell_words.h"
#include "engine/inspect/envelope.h"
#include "engine/inspect/matches.h"
#include "engine/inspect/thumbnail.h"
#include "engine/report/descriptions.h"
#include "tests/support/opening.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

#include <numeric>
#include <random>

namespace warptally::tests {

/// A picture of 100 × 100 in strips of 32 rows, whose samples are their own indexes.
class StripedPicture final : public Dataset {
public:
    StripedPicture() : Dataset(pictureInfo("strips", "sample", SampleType::U16, {ChannelRole::Gray}, 100, 100)) {}

    std::uint64_t granule() const override { return 3200; }
    bool readsAnywhere() const override { return true; }
    void read(std::uint64_t first, std::uint64_t count, std::byte* target) override {
        decodedStrips += divideUp(first + count, granule()) - first / granule();
        std::vector<std::uint16_t> samples(count);
        std::iota(samples.begin(), samples.end(), first);
        std::memcpy(target, samples.data(), 2 * count);
    }

    std::uint64_t decodedStrips = 0;
};

class InspectTest : public QObject {
    Q_OBJECT

private slots:
    void aPreviewDecodesEachStripOnce() {
        const auto picture = std::make_shared<StripedPicture>();
        const PixelRegion frame = frameOf(picture->info());
        const Thumbnail thumbnail = readThumbnail(picture, gridOver(frame, frame, 4), {0}, {}, {});
        QCOMPARE(picture->decodedStrips, 4U);
        QCOMPARE(thumbnail.samples.size(), 625U);
        QCOMPARE(thumbnail.samples[24 * 25 + 3], 9612.0F);
    }

    void aRegionOfShortRowsIsReadInBatches() {
        const auto picture = std::make_shared<StripedPicture>();
        std::vector<std::uint16_t> column(100);
        openSubset(picture, {PixelRegion{7, 0, 1, 100}})->read(0, 100, reinterpret_cast<std::byte*>(column.data()));
        QVERIFY(column.front() == 7 && column[40] == 4007 && column.back() == 9907);
        QVERIFY(picture->decodedStrips <= 4);
    }

    void chanceMakesNoPileAmongManyChannels() {
        for (const unsigned channels : {1U, 256U}) {
            Bytes bytes;
            for (const auto& [value, times] : {std::pair(0, 28), {1, 7}, {2, 20}, {3, 20}}) {
                bytes.insert(bytes.end(), std::size_t{channels} * times, static_cast<std::byte>(value));
            }
            const Result result = count(bytes, {.forced = true, .channels = channels});
            QCOMPARE(std::ranges::count(result.analysis->findings, "pile_bottom", &Finding::kind),
                     channels == 1 ? 1 : 0);
        }
    }

    void percentilesAreThoseOfTheSortedSamples_data() {
        QTest::addColumn<int>("type");
        QTest::addColumn<unsigned>("channels");
        QTest::addColumn<unsigned>("pixels");
        for (const SampleType type : allSampleTypes) {
            QTest::addRow("%s", nameOf(type).data()) << static_cast<int>(type) << 1U << 90'001U;
        }
        QTest::addRow("one sample") << static_cast<int>(SampleType::F64) << 1U << 1U;
        QTest::addRow("three channels") << static_cast<int>(SampleType::F32) << 3U << 5000U;
        QTest::addRow("too many channels for a table") << static_cast<int>(SampleType::I16) << 1100U << 90U;
    }

    void percentilesAreThoseOfTheSortedSamples() {
        QFETCH(int, type);
        QFETCH(unsigned, channels);
        QFETCH(unsigned, pixels);
        const RawOptions raw{.type = static_cast<SampleType>(type), .channels = channels};
        const std::size_t size = bytesOf(static_cast<SampleType>(type));
        // Random bits give NaN and both signs. Most samples differ only in their lowest byte, which takes every pass.
        Bytes bytes = randomBytes(size * pixels * channels);
        for (std::size_t at = 0; at < bytes.size(); at += size) {
            std::fill_n(&bytes[at] + 1, at / size % 5 == 0 ? 0 : size - 1, std::byte{0x3a});
        }
        const Analysis analysis = analyzed(bytes, raw);
        for (const unsigned channel : {0U, channels - 1}) {
            std::vector<Value> sorted;
            for (std::size_t at = channel * size; at < bytes.size(); at += channels * size) {
                const Value value = valueAt(static_cast<SampleType>(type), &bytes[at]);
                sorted.insert(sorted.end(), std::isfinite(value) ? 1 : 0, value);
            }
            std::sort(sorted.begin(), sorted.end());
            for (std::size_t i = 0; i < perMilles.size(); ++i) {
                const std::size_t place = (sorted.size() - 1) * perMilles.at(i);
                const Value low = sorted[place / 1000];
                QVERIFY(analysis.profiles[channel].percentiles[i] ==
                        low + (sorted[(place + 999) / 1000] - low) * (Value(place % 1000) / 1000));
            }
        }
    }

    void narrowCountersCarryInBothPasses() {
        // The far values leave the others one cell of the first pass. They are enough to wrap in any of 64 threads.
        constexpr std::uint64_t often = 5'000'000;
        std::vector<std::int32_t> samples(often, 7);
        samples.insert(samples.end(), often / 4, 8);
        samples.insert(samples.end(), {-2'000'000'000, 2'000'000'000});
        const Profile profile = analyzed(bytesFrom(samples), {.type = SampleType::I32}).profiles.at(0);
        QVERIFY(profile.percentiles == (std::vector<Value>{7, 7, 7, 7, 7, 7, 8, 8, 8}));
        QCOMPARE(profile.peak.count, often);
    }

    void findingsNameWhatIsThere() {
        const auto titles = [&](SampleType type, const auto& make) {
            std::vector<decltype(make(0U))> samples(40'000);
            std::generate(samples.begin(), samples.end(), [&, i = 0U]() mutable { return make(i++); });
            QStringList all;
            for (const Finding& finding : analyzed(bytesFrom(samples), {.type = type, .width = 200}).findings) {
                all += QString::fromStdString(finding.title);
            }
            return all.join("; ");
        };
        const std::string text = std::string(40, ' ') + "!" + std::string(4, 'a') + "y" + std::string(40, 'z');
        const Analysis ofText = analyzed(bytesFrom(std::vector(text.begin(), text.end())), {.forced = true});
        QVERIFY(ofText.findings.size() == 1 && ofText.findings[0].kind == "text");
        using Word = std::uint16_t;
        QCOMPARE(titles(SampleType::U16, [](unsigned i) { return Word(std::min(i % 4500, 4095U)); }),
                 "Saturated at 4,095; 12 of 16 bits are in use");
        QCOMPARE(titles(SampleType::U16, [](unsigned i) { return Word(i % 4096 * 16); }), "12 of 16 bits are in use");
        QCOMPARE(titles(SampleType::U16, [](unsigned i) { return Word(i % 256 * 257); }),
                 "Gaps in the codes; Reaches 65,535; Reaches 0; All 16 bits are in use");
        QCOMPARE(titles(SampleType::U8, [](unsigned i) { return std::uint8_t(i % 200 * 5 / 4); }),
                 "Gaps in the codes; Reaches 0; All 8 bits are in use");
        QCOMPARE(titles(SampleType::U8, [](unsigned i) { return std::uint8_t(i); }),
                 "Reaches 255; Reaches 0; All 8 bits are in use");
        QCOMPARE(titles(SampleType::U8, [](unsigned i) { return std::uint8_t(i % 2 * 255); }), "Only 2 values occur");
        QCOMPARE(titles(SampleType::I16, [](unsigned i) { return std::int16_t(i % 1024 - 512); }),
                 "10 of 16 bits are in use");
        QCOMPARE(titles(SampleType::U32, [](unsigned i) { return std::max(i, 99U) * 4; }),
                 "Clipped at 396; 16 of 32 bits are in use");
        QCOMPARE(titles(SampleType::F32,
                        [](unsigned i) {
                            return i < 2 ? NAN : i == 2 ? -INFINITY : std::min(float(i) / 39'000, 1.0F);
                        }),
                 "2 samples are NaN; 1 sample is infinite; Saturated at 1");
        QCOMPARE(titles(SampleType::I32, [](unsigned i) { return i * 10; }),
                 "Gaps in the codes; 18 of 32 bits are in use");
        QCOMPARE(titles(SampleType::U16, [](unsigned i) { return Word(i % 256 * 16 + 5); }),
                 "Gaps in the codes; 12 of 16 bits are in use");
        QCOMPARE(titles(SampleType::F32, [](unsigned) { return 0.5F; }),
                 "Every finite sample is 0.5; Every sample is finite");
    }

    void matchesAndMarksCoverTheRegionOnly() {
        Bytes bytes(100 * 60);
        for (const std::size_t at : {0, 10 * 100 + 20, 10 * 100 + 21, 59 * 100 + 99}) {
            bytes[at] = std::byte{7};
        }
        const Result result = count(bytes, {.type = SampleType::U8, .width = 100});
        const ValueSelection sevens{"", SampleType::U8, {0}, {keysOf(SampleType::U8, 7)}};
        const Subset subset{PixelRegion{5, 5, 95, 55}};
        const Matches matches = findMatches(openSource(result.whole->source), subset, {sevens}, {}).front();
        QVERIFY(matches.first == (std::vector<Place>{{0, 20, 10}, {0, 21, 10}, {0, 99, 59}}));
        const Marks marks = markMatches(openSource(result.whole->source), subset, sevens, {0, {0, 0, 100, 60}, 32}, {});
        QVERIFY(marks.cells == (std::vector<std::uint8_t>{1, 0, 0, 0, 0, 0, 0, 1}));

        const ValueSelection ofAnother{"", SampleType::U8, {1}, sevens.keys};
        const auto failure = attempt([&] { findMatches(openSource(result.whole->source), subset, {ofAnother}, {}); });
        QVERIFY(failure && failure->text.starts_with("this data has only"));
    }

    void entropyIsOfEveryBlock() {
        Bytes bytes(64 << 10);
        std::generate_n(bytes.begin() + 6144, 2048, [i = 0]() mutable { return static_cast<std::byte>(i++ % 16); });
        const Result result = count(bytes, {.forced = true});
        const Envelope envelope =
            scanEnvelope(*openSource(result.whole->source), {0, {0, 0, bytes.size(), 1}, 8192}, {});
        QCOMPARE(envelope.columns.size(), 8U);
        QVERIFY(envelope.columns[0].high == 4 && envelope.columns[0].low == 1);
        QVERIFY(envelope.columns[1].high == 0);
    }

    void anEnvelopeOfNumbersHasEachColumnsExtremes() {
        const Result result =
            Session(FallbackPolicy::Strict).count({fileWith("a.csv", "v\n3\n-1.5\ninf\n2\nnan\nnan\n7\n")});
        const Envelope envelope = scanEnvelope(*openSource(result.whole->source), {0, {0, 0, 7, 1}, 2}, {});
        QCOMPARE(envelope.columns.size(), 4U);
        QVERIFY(!envelope.isEntropy && envelope.columns[0].low == -1.5 && envelope.columns[0].high == 3);
        QVERIFY(envelope.columns[1].low == 2 && envelope.columns[1].high == 2 && std::isnan(envelope.columns[2].low));
        QVERIFY(envelope.span().low == -1.5 && envelope.span().high == 7);
    }

    void aZoomThatReachesZeroHasEvenBins() {
        for (const SampleType type : {SampleType::I16, SampleType::F32}) {
            for (const Interval view : {Interval{0, 1000}, Interval{-5, 1000}}) {
                const BinSpec bins = chooseBins({.bins = 100, .logarithmic = true, .zoom = view}, type);
                QVERIFY(bins == chooseBins({.bins = 100, .zoom = view}, type));
                QCOMPARE(bins.spacing(), Spacing::Even);
            }
        }
    }

    void aZoomCoversItsViewDownToSingleValues() {
        std::mt19937_64 random(5);
        for (const SampleType type : allSampleTypes) {
            const kernels::Encoding& encoding = encodingOf(type);
            for (int round = 0; round < 300; ++round) {
                const std::uint64_t room = encoding.lastFinite - encoding.firstFinite - 1;
                const std::uint64_t keys = (random() >> random() % 64) % room + 1;
                const std::uint64_t first = encoding.firstFinite + random() % (room - keys + 1);
                const Interval view{static_cast<double>(valueOfKey(type, first)),
                                    static_cast<double>(valueOfKey(type, first + keys))};
                if (view.low == view.high) {
                    continue;
                }
                const bool given = round % 3 == 0;
                const BinSpec bins =
                    chooseBins({.bins = given ? std::optional<std::uint64_t>(100) : std::nullopt, .zoom = view}, type);
                QVERIFY(bins.low() <= view.low && bins.high() >= view.high && bins.size() <= (given ? 100 : 1024));
                QVERIFY(chooseBins(optionsFor(bins), type) == bins);
                if (keys < 90 && (isFloat(type) || std::abs(view.low) < 0x1p52)) {
                    QVERIFY(onlyValueOf(type, bins, bins.size() / 2).has_value());
                }
            }
        }
    }

    void anImageAmongOthersIsStillAPicture() {
        std::vector<std::uint16_t> samples(10'000);
        std::iota(samples.begin(), samples.end(), 0);
        std::fill_n(samples.begin(), 500, 65535);
        Result result = count(bytesFrom(samples), {.type = SampleType::U16, .width = 100});
        result.source.entries = {{"SCI", "u16"}, {"ERR", "f32"}};
        const auto wording = [&](Content content) {
            result.source.content = content;
            std::string text = describePlace(result.source, {.x = 9, .y = 6}) + " is a " + pixelNoun(result.source);
            for (const Finding& finding : analyzeCounts(result.countedData()).findings) {
                text += finding.severity == Severity::Warning ? ". " + finding.title : "";
            }
            return text;
        };
        QCOMPARE(wording(Content::Picture), "x 9, y 6 is a pixel. Saturated at 65,535");
        QCOMPARE(wording(Content::Array), "[6, 9] is a sample");
    }

    void lumaWeighsTheStoredValues() {
        FileSource file = fileWith("colors.ppm", "P3 3 1 1000 1000 0 0  0 1000 0  1000 1000 1000");
        file.subset.luma = true;
        VERIFY_NUMBERS(file, 213, 715, 1000);
        VERIFY_CONTAINS(
            refusalOf<UsageError>(fileWith("gray.pgm", "P2 1 1 9 5", {.path = "", .subset = {.luma = true}})),
            "no red, green and blue");
    }

    void anyTextIsOneShellWord() {
        QCOMPARE(shellWord("a'; b"), R"('a'\''; b')");
        QCOMPARE(shellWord("é"), "'é'");
        QCOMPARE(shellWord("a\n\xff'"), R"($'a\012\377\047')");
    }

private:
    Result count(const Bytes& bytes, const RawOptions& raw) const {
        return Session(FallbackPolicy::Strict, noCard).count({FileSource{m_folder.write("data.bin", bytes), raw}});
    }

    Analysis analyzed(const Bytes& bytes, const RawOptions& raw) const {
        const Result result = count(bytes, raw);
        return analyzeData(result.countedData(), openSource(result.whole->source), {}, {});
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(inspect, InspectTest)
#include "inspect_test.moc"
