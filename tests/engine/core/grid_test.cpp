// Automatic bins invent no comb, and other bins say where they may.
#include "tests/support/counting.h"

#include <bit>
#include <random>

namespace warptally::tests {

class GridTest : public QObject {
    Q_OBJECT

    /// Each of `values` values five times, shuffled.
    template <class T>
    static FileSource level(SampleType type, unsigned values, double first, double step, double divisor = 1) {
        std::vector<T> samples;
        for (unsigned i = 0; i < 5 * values; ++i) {
            samples.push_back(static_cast<T>((first + i % values * step) / divisor));
        }
        std::shuffle(samples.begin(), samples.end(), std::mt19937(values));
        return rawFileOf(samples, type);
    }

    static FileSource dataNamed(const QString& name) {
        using enum SampleType;
        if (name.contains("bf16")) {
            std::vector<std::uint32_t> wide(200'000);
            for (int i = 0; i < 200'000; ++i) {
                wide[i] =
                    (std::bit_cast<std::uint32_t>(static_cast<float>(i * 7919 % 200'000 * 9e-7 - 0.09)) + 0x8000) &
                    0xffff0000;
            }
            std::vector<std::uint16_t> halves(wide.size());
            std::ranges::transform(wide, halves.begin(), [](std::uint32_t bits) { return bits >> 16; });
            return name == "bf16" ? rawFileOf(halves, BF16) : rawFileOf(wide, F32);
        }
        const std::map<QString, std::function<FileSource()>> makers{
            {"whole floats", [] { return level<float>(F32, 200, 1, 1); }},
            {"tenths", [] { return level<double>(F64, 700, 0, 1, 10); }},
            {"hundredths in f32", [] { return level<float>(F32, 1111, -555, 1, 100); }},
            {"bytes over 255", [] { return level<float>(F32, 200, 3, 1, 255); }},
            {"a scale and an offset", [] { return level<double>(F64, 900, -0.2, 2.75e-5 / 3); }},
            {"multiples of 257", [] { return level<std::uint16_t>(U16, 100, 0, 257); }},
            {"seconds as nanoseconds", [] { return level<std::int64_t>(I64, 700, 1.7e18, 1e9); }},
            {"tens in i32", [] { return level<std::int32_t>(I32, 777, -3003, 10); }}};
        return makers.at(name)();
    }

    /// The tallest bar over the shortest, but for those at the ends.
    static double unevenness(const Result& result) {
        const std::span<const std::uint64_t> counts = result.histogram.counts(0);
        const auto [least, most] = std::ranges::minmax(counts.subspan(1, counts.size() - 2));
        return static_cast<double>(most) / static_cast<double>(least);
    }

    static bool warns(const Result& result) {
        return std::ranges::count(result.notices, Diagnostic::Comb, &Diagnostic::kind) != 0;
    }

private slots:
    void levelDataGivesLevelBars_data() {
        QTest::addColumn<double>("most");
        for (const char* const name :
             {"whole floats", "tenths", "hundredths in f32", "bytes over 255", "a scale and an offset",
              "multiples of 257", "tens in i32", "seconds as nanoseconds"}) {
            QTest::newRow(name) << 1.0;
        }
        QTest::newRow("bf16") << 1.35;
        QTest::newRow("bf16 held in f32") << 1.35;
    }

    void levelDataGivesLevelBars() {
        QFETCH(const double, most);
        Request request{dataNamed(QTest::currentDataTag())};
        const Result plain = analyzedCount(request);
        QVERIFY(unevenness(plain) > most && warns(plain));
        request.automaticBins = true;
        const Result result = analyzedCount(request);
        QVERIFY(unevenness(result) <= most && result.histogram.bins().size() >= 64 && !warns(result));
        QCOMPARE(result.histogram.outside(0, kernels::Below) + result.histogram.outside(0, kernels::Above), 0U);
        const Interval all = result.extent;
        request.bins.zoom = {std::lerp(all.low, all.high, 0.21), std::lerp(all.low, all.high, 0.87)};
        QVERIFY(most > 1 || analyzedCount(request).histogram.bins().size() > 256 ||
                unevenness(analyzedCount(request)) <= most);
    }

    void theNoticeIsForUnequalBinsAlone_data() {
        QTest::addColumn<unsigned>("bins");
        QTest::addColumn<double>("high");
        QTest::addColumn<bool>("warned");
        QTest::newRow("four values each") << 64U << 256.0 << false;
        QTest::newRow("two or three") << 100U << 256.0 << true;
        QTest::newRow("none or one") << 300U << 256.0 << true;
        QTest::newRow("a closed last bin has one more") << 4U << 100.0 << true;
        QTest::newRow("unless the others make up for it") << 4U << 255.0 << false;
    }

    void theNoticeIsForUnequalBinsAlone() {
        QFETCH(const unsigned, bins);
        QFETCH(const double, high);
        QTEST(warns(analyzedCount({level<std::uint8_t>(SampleType::U8, 256, 0, 1), {bins, Interval{0, high}}})),
              "warned");
    }

    void aGridIsFoundInDataThatIsMostlyBackground() {
        std::vector<double> samples(1'000'000, NAN);
        for (unsigned i = 0; i < 7000; ++i) {
            samples[10'000 + i] = i % 700 / 10.0;
        }
        const Result result = analyzedCount({.source = rawFileOf(samples, SampleType::F64), .automaticBins = true});
        QCOMPARE(unevenness(result), 1.0);
    }

    void theLastAutomaticBinOfARangeIsNoTaller() {
        const Result result = analyzedCount({.source = level<std::uint16_t>(SampleType::U16, 256, 0, 257),
                                             .bins = {.range = Interval{10'000, 60'000}},
                                             .automaticBins = true});
        QCOMPARE(result.histogram.counts(0).back(), 5U);
        QVERIFY(!warns(result));
    }

    void dataOnNoGridKeepsTheDefault() {
        Request request{Synthetic{Distribution::Normal, SampleType::F32, 100'000}};
        const Result plain = analyzedCount(request);
        request.automaticBins = true;
        QVERIFY(!warns(plain) && analyzedCount(request).histogram == plain.histogram);
    }

    void aChosenChannelHasItsOwnRange() {
        FileSource file = rawFileOf(std::vector<float>{0.25F, 9000, 0.5F, NAN, 1, 7000}, SampleType::F32);
        file.raw.channels = 2;
        const Result result = analyzedCount({.source = file, .channel = "0"});
        QVERIFY(result.histogram.bins() == BinSpec::even(256, 0.25, 1) && findingOf(result, "nan") == nullptr);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(grid, GridTest)
#include "grid_test.moc"
