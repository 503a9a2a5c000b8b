// A benchmark, not a test: how long the passes over 1 GiB that is on a card take.
#include "engine/core/clock.h"
#include "engine/measure/bench_run.h"
#include "engine/run/session.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

namespace warptally::tests {

class OnDeviceBench : public QObject {
    Q_OBJECT

    template <class Work>
    static double medianMilliseconds(Work work) {
        std::vector<double> times;
        for (int run = 0; run < 11; ++run) {
            const Clock clock;
            work();
            times.push_back(1000 * clock.seconds());
        }
        return spreadOf(times).median;
    }

private slots:
    void passes() {
        if (kernels::listCards().cards.empty()) {
            QSKIP("There is no NVIDIA card.");
        }
        for (const SampleType type : {SampleType::F32, SampleType::I32, SampleType::F64}) {
            Session session(FallbackPolicy::Lenient);
            const Result result = session.count({Synthetic{Distribution::Normal, type, (1U << 30) / bytesOf(type)}});
            const OnDevice data = session.onDevice(result.whole, {}).value();
            const ValueSelection selection{"", type, {0, 0}, {{keysOf(type, 0.5).first, keysOf(type, 1 << 28).last}}};
            fmt::print("{}: percentiles {:.1f} ms, matches {:.1f} ms\n", nameOf(type),
                       medianMilliseconds([&] { QVERIFY(profilesOn(data, result.summaries, {})); }),
                       medianMilliseconds([&] { QVERIFY(matchesByTileOn(data, selection)); }));
        }
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(ondevice, OnDeviceBench)
#include "on_device_bench.moc"
