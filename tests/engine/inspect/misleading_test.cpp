// Figures and findings that are easy to get wrong in a way that misleads.
#include "engine/core/wording.h"
#include "engine/report/count_json.h"
#include "engine/saved/result.h"
#include "tests/support/counting.h"

#include <random>

namespace warptally::tests {

class MisleadingTest : public QObject {
    Q_OBJECT

    /// 10,000 samples from 100 to 1,099, of which every tenth is `odd`.
    template <class T>
    static Result pictureWith(T odd, SampleType type) {
        std::vector<T> samples(10'000);
        std::ranges::generate(samples, [odd, i = 0]() mutable {
            return ++i % 10 == 0 ? odd : static_cast<T>(100 + std::div(i, 10).quot);
        });
        return analyzedCount({rawFileOf(samples, type, 100)});
    }

private slots:
    void aSentinelIsNotClipping() {
        for (const Result& result :
             {pictureWith<std::uint32_t>(~0U, SampleType::U32), pictureWith<std::int32_t>(-1, SampleType::I32),
              pictureWith<float>(-9999, SampleType::F32), pictureWith<float>(1e20F, SampleType::F32)}) {
            QVERIFY(findingOf(result, "pile_top") == nullptr && findingOf(result, "pile_bottom") == nullptr);
            QCOMPARE(findingOf(result, "sentinel")->samples, 1000U);
        }
        QCOMPARE(findingOf(pictureWith<float>(1e20F, SampleType::F32), "sentinel")->remedy.value().value, "1e+20");
        QVERIFY(findingOf(pictureWith<std::uint16_t>(1100, SampleType::U16), "pile_top") != nullptr);
        QVERIFY(findingOf(pictureWith<std::int16_t>(0, SampleType::I16), "pile_bottom") != nullptr);
    }

    void outliersOfferTheRangeWithoutThem() {
        std::vector<float> samples(10'000);
        std::ranges::generate(samples, [i = 0]() mutable { return static_cast<float>(++i) / 1000; });
        QVERIFY(findingOf(analyzedCount({rawFileOf(samples, SampleType::F32, 100)}), "outliers") == nullptr);
        samples[7] = 1e6;
        QVERIFY(findingOf(analyzedCount({rawFileOf(samples, SampleType::F32, 100)}), "outliers")->remedy ==
                (Remedy{Option::Range, "0:10"}));
    }

    void tokensHaveNoGaps() {
        std::vector<std::uint16_t> tokens;
        std::vector<std::uint16_t> stretched;
        for (std::mt19937 random(1); tokens.size() < 100'000;) {
            const auto id = static_cast<std::uint16_t>(random() % 400 * 5 / 4);
            tokens.insert(tokens.end(), 1 + id * 7919 % 5 * id % 10, id);
            stretched.insert(stretched.end(), 4, id);
        }
        tokens.resize(100'000);
        stretched.resize(50'000);
        QVERIFY(findingOf(analyzedCount({rawFileOf(tokens, SampleType::U16)}), "gaps") == nullptr);
        QVERIFY(findingOf(analyzedCount({rawFileOf(stretched, SampleType::U16, 100)}), "gaps") != nullptr);
    }

    void significantBitsAreTold() {
        const FileSource file = fileWith("a.png", "");
        PngPicture picture{.width = 4096, .height = 1, .depth = 16, .samples = {}, .significantBits = 12};
        for (unsigned value = 0; value < 4096; ++value) {
            picture.samples.push_back(static_cast<std::uint16_t>(value << 4 | value >> 8));
        }
        writePng(file.path, picture);
        QCOMPARE(findingOf(analyzedCount({file}), "bits")->title, "12 of 16 bits are significant");
        const std::string shard = fileWith("a.json", countJson(analyzedCount({file, {.exact = true}}), {0})).path;
        QCOMPARE(findingOf(mergeResults({shard, shard}), "bits")->title, "12 of 16 bits are significant");
    }

    void largeIntegersKeepTheirDeviationAlsoInAMerge() {
        std::vector<std::string> shards;
        std::vector<std::int64_t> all;
        const BinOptions bins{1, Interval{0, 2e18}};
        for (int shard = 0; shard < 5; ++shard) {
            std::vector<std::int64_t> values(60'000);
            std::ranges::generate(values,
                                  [i = shard * 60'000]() mutable { return 1'700'000'000'000'000'000 + i++ / 6000; });
            all.insert(all.end(), values.begin(), values.end());
            shards.push_back(fileWith(std::to_string(shard),
                                      countJson(analyzedCount({rawFileOf(values, SampleType::I64), bins}), {0}))
                                 .path);
        }
        QCOMPARE(analyzedCount({rawFileOf(all, SampleType::I64)}).summaries[0].standardDeviation(),
                 std::sqrt(2499.0 / 12));
        QCOMPARE(mergeResults(shards).summaries[0].standardDeviation(), std::sqrt(2499.0 / 12));
    }

    void aPercentileHasNoDigitsOfNoise() {
        QCOMPARE(describeValue(49364.01L, SampleType::U16), "49,364.01");
        QCOMPARE(readable(0.1, 17), "0.1");
    }

    void reloadingAFileThatHasGoneFails() {
        Request request{fileWith("gone.bin", "abc")};
        Session session(FallbackPolicy::Lenient, leaveCardAlone);
        session.count(request);
        std::filesystem::remove(std::get<FileSource>(request.source).path);
        request.reloads = 1;
        QCOMPARE(attempt([&] { session.count(request); }).value().kind, Diagnostic::File);
        request.reloads = 0;
        QCOMPARE(session.count(request).histogram.samples(0), 3U);
    }

    void aLengthEndsInputThatHasNoEnd() {
        QCOMPARE(analyzedCount({FileSource{"/dev/zero", {.offset = 5, .length = 3 << 20}}}).histogram.counts(0)[0],
                 3U << 20);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(misleading, MisleadingTest)
#include "misleading_test.moc"
