// The counting rule, with expected values worked out from the rule itself.
#include "engine/core/count_index.h"
#include "engine/core/errors.h"
#include "engine/run/session.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <numeric>

namespace warptally::tests {

class RuleTest : public QObject {
    Q_OBJECT

    using Counts = std::vector<std::uint64_t>;
    using Edges = std::vector<double>;
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    static constexpr double largest = std::numeric_limits<double>::max();

private slots:
    void anIndexAnswersAsTheCountsDo() {
        Histogram histogram(BinSpec::even(1000, 0, 1), 1);
        std::ranges::generate(histogram.counters(0), [bin = 0U]() mutable { return ++bin * 7919 % 613 / 2; });
        const std::span counts = std::as_const(histogram).counts(0);
        const CountIndex index(histogram, 0);
        QCOMPARE(index.tallestBin(counts), static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin()));
        for (const std::size_t end : {1, 255, 256, 257, 513, 1000}) {
            const std::uint64_t sum = std::reduce(counts.data(), counts.data() + end);
            QCOMPARE(index.sumBefore(counts, end), sum);
            QCOMPARE(index.binReaching(counts, static_cast<double>(sum)), end - 1);
            QCOMPARE(index.peak(counts, end / 5, end), std::ranges::max(counts.first(end).subspan(end / 5)));
        }
        QCOMPARE(index.binReaching(counts, 1e9), 1000U);
    }

    void edgesAreThoseOfLinspace() {
        QCOMPARE(evenEdges(10, 0, 1)[3], 0.30000000000000004);
        QVERIFY(evenEdges(10, 0, 1)[3] != 0.3);
        QVERIFY(evenEdges(2, -largest, largest) == (Edges{-largest, 0, largest}));
        QVERIFY(logarithmicEdges(4, 0.01, 100) == (Edges{0.01, 0.1, 1, 10, 100}));
    }

    void theLastBinIsClosedUnlessOpened() {
        const std::vector<double> values{-0.5, -0.0, 1, 2, 2.5, std::nan(""), infinity, -infinity, -infinity};
        BinOptions options{2, Interval{0, 2}};
        QCOMPARE(slotsOf(count(SampleType::F64, values, options)), (Counts{1, 2, 1, 1, 1, 1, 2}));
        options.openEnd = true;
        QCOMPARE(slotsOf(count(SampleType::F64, values, options)), (Counts{1, 1, 1, 2, 1, 1, 2}));
    }

    void largeIntegersCompareExactly() {
        constexpr std::uint64_t edge = std::uint64_t{1} << 60;
        const Result result =
            count(SampleType::U64, Counts{edge - 1, edge, 2 * edge, 2 * edge + 1}, {2, Interval{0, 0x1p61}});
        QCOMPARE(slotsOf(result), (Counts{1, 2, 0, 1, 0, 0, 0}));
        QVERIFY(result.summaries[0].max.value().value == 2 * edge + 1);
    }

    void statisticsCoverFiniteSamplesInRangeOrNot() {
        const Result result = count(SampleType::F64, Edges{std::nan(""), 9, 1, 9, 1, infinity}, {1, Interval{0, 2}});
        const Summary& summary = result.summaries[0];
        QCOMPARE(summary.min.value().index, 2U);
        QCOMPARE(summary.max.value().index, 1U);
        QCOMPARE(static_cast<double>(summary.mean), 5.0);
        QCOMPARE(summary.standardDeviation(), 4.0);
        QCOMPARE(count(SampleType::F64, Edges{-largest, largest}, {}).summaries[0].standardDeviation(), largest);
    }

    void theValueTableGivesExactMedianAndMode() {
        const Result result = count(SampleType::I16, std::vector<std::int16_t>{7, -300, 7, 2, 900, -5}, {});
        QCOMPARE(static_cast<double>(result.analysis->profiles[0].percentiles[medianIndex]), 4.5);
        QCOMPARE(static_cast<double>(result.analysis->profiles[0].mode.value()), 7.0);
    }

    void defaultBinsCoverTheDataWithNoComb() {
        QCOMPARE(shape(count(SampleType::I8, std::vector<std::int8_t>{5}, {})), (Edges{256, -128, 128}));
        QCOMPARE(shape(count(SampleType::U16, std::vector<std::uint16_t>{3, 999}, {})), (Edges{250, 0, 1000}));
        QCOMPARE(shape(count(SampleType::U64, Counts{0, ~0ULL}, {})), (Edges{256, 0, 0x1p64}));
        QCOMPARE(shape(count(SampleType::F64, Edges{3, 3}, {4})), (Edges{4, 2.5, 3.5}));
        QCOMPARE(shape(count(SampleType::F64, Edges{}, {})), (Edges{256, 0, 1}));
        QCOMPARE(shape(count(SampleType::I32, std::vector<std::int32_t>{-77, 500}, {.width = 10})),
                 (Edges{59, -80, 510}));
        QCOMPARE(shape(count(SampleType::F64, Edges{0}, {.range = Interval{0, 0.3}, .width = 0.1})),
                 (Edges{3, 0, 0.3}));
        QCOMPARE(shape(count(SampleType::F64, Edges{-1, 0, 0.01, 100}, {.bins = 4, .logarithmic = true})),
                 (Edges{4, 0.01, 100}));
    }

    void anIntegerRangeLeavesNoFalseSpikeAtItsEnd() {
        std::vector<std::uint16_t> ramp(4096);
        std::iota(ramp.begin(), ramp.end(), 0);
        for (const auto& [range, each] :
             {std::pair{Interval{100, 120}, 1U}, {{0, 255}, 1U}, {{0, 256}, 1U}, {{0, 4095}, 16U}}) {
            const Result result = count(SampleType::U16, ramp, {.range = range});
            QCOMPARE(std::ranges::min(result.histogram.counts(0)), each);
            QCOMPARE(std::ranges::max(result.histogram.counts(0)), each);
        }
    }

    void aRangeFromTheDataIsWidenedAndAGivenOneRefused() {
        for (const double value : {1.0, 1e300, largest, -largest, 5e-324}) {
            const Result result = count(SampleType::F64, Edges{value, std::nextafter(value, 0)}, {});
            QCOMPARE(result.histogram.bins().size(), 256U);
            QCOMPARE(result.histogram.outside(0, kernels::Below) + result.histogram.outside(0, kernels::Above), 0U);
        }
        VERIFY_CONTAINS(messageOf<UsageError>([] { BinSpec::even(256, 1, std::nextafter(1, 2)); }),
                        "float64 cannot hold");
    }

    void bothZerosAreOneValue() {
        const Result result =
            count(SampleType::F16, std::vector<std::uint16_t>{0x0001, 0x0000, 0x8000}, {.exact = true});
        QCOMPARE(slotsOf(result), (Counts{2, 1, 0, 0, 0, 0, 0}));
        QCOMPARE(result.summaries[0].min.value().index, 1U);
    }

    void contradictoryOptionsAreRefused() {
        VERIFY_CONTAINS(messageOf<UsageError>([] { validate({.bins = 4, .exact = true}); }), "only one");
        VERIFY_CONTAINS(messageOf<UsageError>([] {
                            validate({.range = Interval{0, 1}, .logarithmic = true});
                        }),
                        "above 0");
        VERIFY_CONTAINS(messageOf<UsageError>([] { needsExtremes({.exact = true}, SampleType::F32); }), "16 bits");
    }

private:
    template <class T>
    Result count(SampleType type, const std::vector<T>& values, const BinOptions& options) {
        const FileSource file{m_folder.write("data.bin", bytesFrom(values)), {.type = type}};
        Result result = Session(FallbackPolicy::Strict).count({file, options});
        if (Session(FallbackPolicy::Strict).count({file, options, "reference"}).histogram != result.histogram) {
            QTest::qFail("auto and reference differ", __FILE__, __LINE__);
        }
        return result;
    }

    static Counts slotsOf(const Result& result) {
        return {result.histogram.counters(0).begin(), result.histogram.counters(0).end()};
    }

    static Edges shape(const Result& result) {
        const BinSpec& bins = result.histogram.bins();
        return {static_cast<double>(bins.size()), bins.low(), bins.high()};
    }

    Folder m_folder;
};

} // namespace warptally::tests

WARPTALLY_SUITE(rule, RuleTest)
#include "rule_test.moc"
