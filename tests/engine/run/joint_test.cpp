// The joint histogram and its coefficients.
#include "tests/support/counting.h"

namespace warptally::tests {

class JointTest : public QObject {
    Q_OBJECT

    using Counts = std::vector<std::uint64_t>;

private slots:
    void twoColumnsGiveCellsAndCoefficients() {
        JointRequest request = columnsOf("a,b\n0,1\n1,0\n2,3\n3,2\n4,4\n");
        request.bins = {BinOptions{.bins = 2, .range = Interval{0, 4}}, BinOptions{.bins = 3, .range = Interval{0, 3}}};
        const JointResult result = joint(request);
        QCOMPARE(result.counts, (Counts{1, 1, 0, 0, 0, 2}));
        QCOMPARE(result.pairs, 5U);
        QCOMPARE(result.outside, 1U);
        QCOMPARE(result.pearson.value_or(0), 0.8);
        QCOMPARE(result.manders[0].value_or(0), 0.9);
        request.thresholds[0].value = 2;
        QCOMPARE(joint(request).manders[1].value_or(0), 0.6);
    }

    void aLargeOffsetCostsNoPrecision() {
        const JointResult result = joint(
            columnsOf("a,b\n1000000000000,1\n1000000000001,0\n1000000000002,3\n1000000000003,2\n1000000000004,4\n"));
        QCOMPARE(result.pearson.value_or(0), 0.8);
    }

    void coefficientsThatMeanNothingAreNotGiven() {
        const JointResult result = joint(columnsOf("a,b\n-1,5\n2,5\n"));
        QVERIFY(!result.pearson && !result.manders[0]);
        QCOMPARE(result.manders[1].value_or(0), 0.5);
    }

    void aPairGoesWithEitherOfItsSamples() {
        JointRequest request = columnsOf("a,b\n1,1\n9,2\n2,2\n3,9\n");
        std::get<FileSource>(request.pairs.x).subset.ignored.values = {{9, 9}};
        const JointResult result = joint(request);
        QCOMPARE((Counts{result.pairs, result.ignored, result.outside}), (Counts{2, 2, 0}));
        QCOMPARE(result.pearson.value_or(0), 1.0);
    }

    void neighboursPairAcrossRuns() {
        const Bytes bytes = randomBytes(5'000'000);
        QVERIFY(joint(neighboursIn(bytes)).counts == plainCountsOf(bytes));
    }

    void aKernelCountsTheSameCells() {
        const Bytes bytes = randomBytes(3000);
        JointRequest request = neighboursIn(bytes);
        request.counting.method = "packed";
        request.counting.emulate = true;
        const JointResult result = joint(request);
        QVERIFY(result.execution.emulated());
        QVERIFY(result.counts == plainCountsOf(bytes));
    }

    /// Bytes are counted by their 65,536 pairs of values, and other samples pair by pair.
    void bytesGiveWhatWiderSamplesOfTheSameValuesDo() {
        std::vector<std::int8_t> narrow;
        std::ranges::transform(randomBytes(6000), std::back_inserter(narrow),
                               [](std::byte byte) { return std::to_integer<int>(byte) / 2; });
        const auto jointOf = [](FileSource file, const char* x, const char* y) {
            file.raw.channels = 2;
            const BinOptions bins{.bins = 7, .range = Interval{10, 100}};
            return joint({{file, {}, x, y}, {bins, bins}, {{{ThresholdRule::Otsu}, {ThresholdRule::Percentile, 30}}}});
        };
        for (const auto& [x, y] : {std::pair("0", "1"), {"1", "0"}}) {
            const JointResult bytes = jointOf(rawFileOf(narrow, SampleType::I8), x, y);
            const JointResult words =
                jointOf(rawFileOf<std::int32_t>({narrow.begin(), narrow.end()}, SampleType::I32), x, y);
            QVERIFY(bytes.counts == words.counts && bytes.outside == words.outside && bytes.outside != 0);
            QVERIFY(bytes.thresholds == words.thresholds);
            QCOMPARE(bytes.pearson.value_or(2), words.pearson.value_or(3));
            QCOMPARE(bytes.manders[1].value_or(2), words.manders[1].value_or(3));
        }
    }

    void filesOfOtherShapesDoNotPair() {
        const std::string data = packed({1, 2, 3, 4, 5, 6}, 1);
        const JointRequest request{
            {fileWith("wide.npy", npy("|u1", "2, 3", data)), fileWith("tall.npy", npy("|u1", "3, 2", data))}};
        VERIFY_CONTAINS(messageOf<FileError>([&] { joint(request); }), "do not pair");
    }

    void anArrayInFortranOrderPairsByPosition() {
        const JointRequest request{{fileWith("c.npy", npy("|u1", "2, 3", packed({1, 2, 3, 4, 5, 6}, 1))),
                                    fileWith("f.npy", npy("|u1", "2, 3", packed({1, 4, 2, 5, 3, 6}, 1), true))}};
        QCOMPARE(joint(request).pearson.value_or(0), 1.0);
    }

private:
    static JointResult joint(const JointRequest& request) {
        return LocalEngine(FallbackPolicy::Strict, leaveCardAlone).joint(request, {});
    }

    static JointRequest columnsOf(const std::string& table) { return {{fileWith("pairs.csv", table), {}, "a", "b"}}; }

    static JointRequest neighboursIn(const Bytes& bytes) {
        return {{.x = rawFileOf(bytes, SampleType::U8), .withNext = true}};
    }

    static Counts plainCountsOf(const Bytes& bytes) {
        Counts counts(65'536);
        for (std::size_t i = 1; i < bytes.size(); ++i) {
            ++counts[256 * std::to_integer<std::size_t>(bytes[i - 1]) + std::to_integer<std::size_t>(bytes[i])];
        }
        return counts;
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(joint, JointTest)
#include "joint_test.moc"
