// Top values and thresholds.
#include "tests/support/counting.h"

namespace warptally::tests {

class AnswersTest : public QObject {
    Q_OBJECT

private slots:
    void theCommonestValuesComeFirstInEveryWidth() {
        const auto check = [](auto one, SampleType type) {
            using T = decltype(one);
            const TopValues top = answersFor(rawFileOf<T>({9, 7, 7, 3, 9, 100, 7, 3}, type), {{0}, 3}).top.at(0);
            QCOMPARE(top.distinct, 4U);
            QCOMPARE(pairsOf(top), (Numbers{7, 3, 3, 2, 9, 2}));
        };
        check(std::uint8_t{}, SampleType::U8);
        check(std::int16_t{}, SampleType::I16);
        check(std::int32_t{}, SampleType::I32);
        check(std::uint64_t{}, SampleType::U64);
        check(double{}, SampleType::F64);
    }

    void neighboursThatFloat64ConfusesStayApart() {
        constexpr std::int64_t large = (std::int64_t{1} << 62) + 1;
        const TopValues top =
            answersFor(rawFileOf<std::int64_t>({large, large + 1, large + 1}, SampleType::I64), {{0}, 5}).top.at(0);
        QCOMPARE(top.distinct, 2U);
        QVERIFY(top.commonest.at(0).value == large + 1 && top.commonest.at(1).value == large);
    }

    void onlyFiniteValuesThatCountAreListed() {
        FileSource file = rawFileOf<float>({0.0F, -0.0F, NAN, NAN, NAN, INFINITY, 2, 5, 5, 5}, SampleType::F32);
        file.subset.ignored.values = {{5, 5}};
        QCOMPARE(pairsOf(answersFor(file, {{0}, 9}).top.at(0)), (Numbers{0, 2, 2, 1}));
    }

    void manyDifferentValuesAreAllTold() {
        std::vector<std::uint32_t> values(300'000);
        for (std::uint32_t i = 0; i < values.size(); ++i) {
            values[i] = i % 100'001 << 12;
        }
        values.push_back(77 << 12);
        const TopValues top = answersFor(rawFileOf(values, SampleType::U32), {{0}, 2}).top.at(0);
        QCOMPARE(top.distinct, 100'001U);
        QCOMPARE(pairsOf(top), (Numbers{77 << 12, 4, 0, 3}));
    }

    void otsuCutsBetweenTwoHumps() {
        for (const FileSource& file :
             {fileWith("narrow.bin", packed({1, 1, 2, 8, 9, 9}, 1), {{}, {.type = SampleType::U8}}),
              rawFileOf<std::int32_t>({1, 1, 2, 8, 9, 9}, SampleType::I32)}) {
            QCOMPARE(cutOf(file, "otsu"), (Numbers{2, 3, 4.0 / 3, 3, 26.0 / 3}));
        }
    }

    void theTriangleCutsAtTheFootOfThePeakOnEitherSide() {
        std::vector<std::uint8_t> values(10, 0);
        values.insert(values.end(), {1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5});
        QCOMPARE(cutOf(rawFileOf(values, SampleType::U8), "triangle"), (Numbers{2, 18, 10.0 / 18, 3, 4}));
        std::ranges::transform(values, values.begin(), [](std::uint8_t value) { return 105 - value; });
        QCOMPARE(cutOf(rawFileOf(values, SampleType::U8), "triangle").at(0), 103.0);
    }

    void infinitiesHaveASideAndNanHasNone() {
        const FileSource file = rawFileOf<float>({-INFINITY, 1, 2, 3, NAN, INFINITY, INFINITY}, SampleType::F32);
        QCOMPARE(cutOf(file, "2"), (Numbers{2, 3, 1.5, 3, 3}));
    }

    void aRuleNeedsAFiniteSample() {
        QCOMPARE(cutOf(rawFileOf<float>({NAN}, SampleType::F32), "otsu"), Numbers{});
        QCOMPARE(cutOf(rawFileOf<float>({4, 4}, SampleType::F32), "otsu"), (Numbers{4, 2, 4, 0, -999}));
        VERIFY_CONTAINS(messageOf<UsageError>([] { thresholdRuleSpelt("1:2"); }), "not otsu, triangle, a number");
        VERIFY_CONTAINS(messageOf<UsageError>([] { thresholdRuleSpelt("101%"); }), "up to 100%");
    }

    void aPercentileIsTheLeastValueWithThatShareAtOrBelowIt() {
        std::vector<double> values(1000);
        std::ranges::generate(values, [i = 0]() mutable {
            ++i;
            return std::ldexp(i % 2 == 0 ? 1 : -1, i % 61 - 30) * (1 + i * 0x1p-50);
        });
        const FileSource file = rawFileOf(values, SampleType::F64);
        std::ranges::sort(values);
        for (const auto& [rule, rank] :
             {std::pair("0%", 0), {"0.1%", 0}, {"0.11%", 1}, {"50%", 499}, {"99.9%", 998}, {"100%", 999}}) {
            QVERIFY2(cutOf(file, rule).at(0) == values[rank] && cutOf(file, rule).at(1) == rank + 1, rule);
        }
        constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
        QCOMPARE(cutOf(rawFileOf<std::int64_t>({most, -most, most - 1, most - 2}, SampleType::I64), "75%").at(3), 1.0);
    }

private:
    static Answers answersFor(const FileSource& file, const Questions& questions) {
        LocalEngine engine(FallbackPolicy::Strict, leaveCardAlone);
        return engine.answer(engine.count({file}, {}), questions, {});
    }

    /// Each value, and then its count.
    static Numbers pairsOf(const TopValues& top) {
        Numbers numbers;
        for (const auto& [value, count] : top.commonest) {
            numbers.insert(numbers.end(), {static_cast<double>(value), static_cast<double>(count)});
        }
        return numbers;
    }

    /// The threshold, and then the samples and the mean of each side.
    static Numbers cutOf(const FileSource& file, const std::string& rule) {
        const std::optional<Threshold> cut = answersFor(file, {{0}, {}, thresholdRuleSpelt(rule)}).thresholds.at(0);
        return !cut ? Numbers{}
                    : Numbers{static_cast<double>(cut->value), static_cast<double>(cut->atOrBelow.samples),
                              cut->atOrBelow.mean.value_or(-999), static_cast<double>(cut->above.samples),
                              cut->above.mean.value_or(-999)};
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(answers, AnswersTest)
#include "answers_test.moc"
