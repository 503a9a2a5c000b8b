#include "engine/core/errors.h"
#include "engine/run/session.h"
#include "kernels/device/synthetic.h"
#include "kernels/emulator/emulated_device.h"
#include "kernels/runtime/kernel_set.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <numbers>

namespace warptally::tests {

class SyntheticTest : public QObject {
    Q_OBJECT

private slots:
    /// The vectors are from the known-answer tests of Random123, by D. E. Shaw Research.
    void threefryGivesItsKnownAnswers() {
        using kernels::synthetic::randomBits;
        kernels::Recipe recipe;
        QCOMPARE(randomBits(recipe, 0, 0), 0xc2b6e3a8c2c69865U);
        QCOMPARE(randomBits(recipe, 0, 1), 0x6f81ed42f350084dU);
        recipe.generator = Generator::Threefry2x32;
        QCOMPARE(randomBits(recipe, 0), 0x99ba4efe6b200159U);
        recipe.seed = 0x0370734413198a2eU;
        QCOMPARE(randomBits(recipe, 0x85a308d3243f6a88U), 0x483df7a0c4923a9cU);
    }

    void theEmulatorMakesTheSameBytes() {
        kernels::emulator::EmulatedDevice emulator;
        compareWithCpu(emulator, 300);
    }

    void theCardMakesTheSameBytes() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        compareWithCpu(*kernels::openCard(0), 100'003);
    }

    void samplesStayInTheirRange() {
        for (const Distribution distribution : allDistributions) {
            for (const SampleType type : allSampleTypes) {
                for (const std::uint64_t alphabet : {0, 1, 100}) {
                    const Synthetic data{distribution, type, 3000, alphabet};
                    const Result result =
                        Session(FallbackPolicy::Strict)
                            .count({data, {.bins = 1, .range = rangeOf(data), .openEnd = true}, "reference"});
                    QCOMPARE(result.histogram.counts(0)[0], 3000U);
                }
            }
        }
        VERIFY_CONTAINS(messageOf<UsageError>([] {
                            openSynthetic({Distribution::Uniform, SampleType::BF16, 1, 257});
                        }),
                        "at most 256");
    }

    void distributionsHaveTheirShapes() {
        constexpr double samples = 400'000;
        const auto counted = [](Distribution distribution, SampleType type, std::uint64_t alphabet) {
            const Synthetic data{distribution, type, static_cast<std::uint64_t>(samples), alphabet};
            return Session(FallbackPolicy::Strict).count({data, naturalBins(data)});
        };
        const auto share = [](const Result& result, unsigned bin) {
            return static_cast<double>(result.histogram.counts(0)[bin]) / samples;
        };
        const Result zipf = counted(Distribution::Zipf, SampleType::U8, 6); // 1 + 1/2 + … + 1/6 = 2.45
        for (unsigned rank = 1; rank <= 6; ++rank) {
            QVERIFY(std::abs(share(zipf, rank - 1) - 1 / 2.45 / rank) < 0.004);
        }
        QVERIFY(std::abs(share(counted(Distribution::Hot90, SampleType::U16, 1000), 375) - 0.9) < 0.003);
        const Summary normal = counted(Distribution::Normal, SampleType::F32, 0).summaries[0];
        QVERIFY(std::abs(normal.mean - 0.5) < 0.001 &&
                std::abs(normal.standardDeviation() - 1 / std::sqrt(96.0)) < 0.001);
        for (const SampleType type : {SampleType::F16, SampleType::I8, SampleType::F64}) {
            const QString notice = counted(Distribution::Darts, type, 0).notices.at(0).text.c_str();
            VERIFY_CONTAINS(notice, "± 0.0026");
            QVERIFY(std::abs(notice.section(u'≈', 1).section(' ', 1, 1).toDouble() - std::numbers::pi) < 4 * 0.0026);
        }
    }

private:
    static void compareWithCpu(Device& device, std::uint64_t count) {
        constexpr std::uint64_t first = (std::uint64_t{1} << 32) - 100;
        for (const Distribution distribution : allDistributions) {
            for (const SampleType type : allSampleTypes) {
                for (const unsigned variant : {0, 1, 2, 3}) {
                    const auto dataset = openSynthetic({distribution, type, first + count, variant % 2 == 0 ? 0U : 100U,
                                                        77, static_cast<Generator>(variant / 2)});
                    Bytes expected(count * bytesOf(type));
                    dataset->read(first, count, expected.data());
                    const kernels::Buffer made = device.allocate(expected.size());
                    device.kernels().generate(device, *dataset->recipe(), first, count, made.get());
                    QVERIFY2(device.downloaded<std::byte>(made, expected.size()) == expected,
                             dataset->info().path.c_str());
                }
            }
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(synthetic, SyntheticTest)
#include "synthetic_test.moc"
