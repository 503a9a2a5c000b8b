// Every listed method against `reference`: in the emulator, and on the card where there is one.
#include "engine/core/errors.h"
#include "engine/cpu/simd.h"
#include "engine/measure/bench_run.h"
#include "engine/run/registry.h"
#include "engine/run/stats_pass.h"
#include "kernels/emulator/emulated_device.h"
#include "kernels/runtime/cards.h"
#include "kernels/runtime/kernel_set.h"
#include "tests/kernels/conformance_cases.h"
#include "tests/kernels/left_out_cases.h"
#include "tests/support/stand_in_card.h"
#include "tests/support/suite.h"

namespace warptally::tests {

class ConformanceTest : public QObject {
    Q_OBJECT

private slots:
    void onCpu_data() { addRows(RunsOn::Gpu); }
    void onCpu() { runGroup(nullptr); }

    void emulated_data() { addRows(RunsOn::Cpu, "cub"); }
    void emulated() { runGroup(&m_emulator); }

    void onCard_data() { addRows(RunsOn::Cpu); }
    void onCard() {
        if (card() == nullptr) {
            QSKIP("There is no NVIDIA card.");
        }
        runGroup(card());
    }

    /// The same on the small subset alone, for compute-sanitizer.
    void fewOnCard_data() { addRows(RunsOn::Cpu, {}, "few"); }
    void fewOnCard() {
        onCard();
        if (card() != nullptr) {
            compareSummaries(card(), "few");
        }
    }

    void underGeForceLimits_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("group");
        QTest::addColumn<Settings>("settings");
        QTest::addColumn<unsigned>("kilobytes");
        for (const unsigned kilobytes : sharedMemoryCaps) {
            for (const char* const method : {"auto", "packed", "partitioned"}) {
                QTest::addRow("%s %u KB", method, kilobytes) << method << "many" << Settings{} << kilobytes;
            }
        }
    }
    /// On the card where there is one.
    void underGeForceLimits() {
        QFETCH(const unsigned, kilobytes);
        const std::unique_ptr<Device> device =
            card() != nullptr ? kernels::openCard(0) : std::make_unique<kernels::emulator::EmulatedDevice>();
        device->capSharedMemory(std::size_t{1024} * kilobytes);
        runGroup(device.get());
    }

    /// Such a card guesses in f32 where an H100 does not.
    void withSlowF64() {
        DeviceProperties properties = kernels::emulator::emulatedProperties();
        properties.major = 8;
        properties.minor = 9;
        kernels::emulator::EmulatedDevice device(properties);
        for (const ConformanceCase& test : conformanceGroups().at("types")) {
            QVERIFY2(count(methodNamed("lanes"), test, &device) == count(methodNamed("reference"), test, nullptr),
                     test.name.c_str());
        }
    }

    void leavingOut_data() {
        QTest::addColumn<bool>("onDevice");
        for (const Method* const method : allMethods()) {
            if (method->info().reliable && method->id() != "cub") {
                QTest::newRow(method->id().c_str()) << (method->runsOn() != RunsOn::Cpu);
            }
        }
    }
    void leavingOut() {
        QFETCH(const bool, onDevice);
        QCOMPARE(leftOutFault(QTest::currentDataTag(), cardWithMemory(1 << 30), onDevice, onDevice ? 1003 : 200'003),
                 "");
    }

    void leavingOutOnCard_data() {
        leavingOut_data();
        QTest::newRow("cub") << true;
    }
    void leavingOutOnCard() {
        QFETCH(const bool, onDevice);
        if (card() == nullptr) {
            QSKIP("There is no NVIDIA card.");
        }
        QCOMPARE(leftOutFault(QTest::currentDataTag(), kernels::openCard, onDevice, 100'003), "");
    }

    void theTallestBinOnCard() {
        if (card() == nullptr) {
            QSKIP("There is no NVIDIA card.");
        }
        std::vector<std::uint64_t> counts(5000, 3);
        counts[1234] = counts[4000] = std::uint64_t{1} << 40;
        const kernels::Located tallest = card()->kernels().findTallest(*card(), card()->uploaded(counts).get(), 5000);
        QCOMPARE(tallest.index, 1234U);
        QCOMPARE(tallest.key, counts[1234]);
    }

    void bitPlanes() {
        if (bestSimd() != Simd::Avx512) {
            QSKIP("This processor has no AVX-512.");
        }
        for (const ConformanceCase& test : conformanceGroups().at("stretches")) {
            QVERIFY(count(methodNamed("cpu"), test, nullptr) == count(methodNamed("reference"), test, nullptr));
        }
    }

    void summariesOnCpu() { compareSummaries(nullptr); }
    void summariesEmulated() { compareSummaries(&m_emulator, "types"); }
    void summariesOnCard() {
        if (card() == nullptr) {
            QSKIP("There is no NVIDIA card.");
        }
        compareSummaries(card());
    }

private:
    /// The method's own choices, and each parameter of its own at the ends of its range.
    static std::vector<Settings> variantsOf(const Method& method) {
        std::vector<Settings> variants{{}};
        for (const Parameter& parameter : method.info().parameters) {
            if (parameter.name != "grid" && parameter.name != "block") {
                variants.push_back({{parameter.name, parameter.least}});
                variants.push_back({{parameter.name, parameter.name == "simd" ? 1 : std::min(parameter.most, 64U)}});
            }
        }
        return variants;
    }

    /// Emulation is slow, so the long groups go only to the methods that they are aimed at.
    static bool isTried(const Method& method, const std::string& group, const Settings& settings) {
        if (method.runsOn() == RunsOn::Cpu) {
            return true;
        }
        if (group == "overflow" && method.id() == "packed") {
            return !settings.empty();
        }
        if (group == "overflow" || group == "many" || group == "stretches") {
            return settings.empty() && (method.id() == "packed" || method.id() == "partitioned" ||
                                        (method.id() == "auto" && group == "many"));
        }
        return settings.empty() || group == "few" || group == "distributions" || group == "alignment";
    }

    static void addRows(RunsOn except, const std::string& exceptId = {}, const std::string& onlyGroup = {}) {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("group");
        QTest::addColumn<Settings>("settings");
        for (const Method* const method : allMethods()) {
            const bool listed = method->runsOn() != except && method->id() != exceptId && method->info().reliable;
            for (const auto& [group, cases] : conformanceGroups()) {
                for (const Settings& settings : variantsOf(*method)) {
                    const bool tried = isTried(*method, group, settings);
                    if (listed && tried && (onlyGroup.empty() || group == onlyGroup)) {
                        QTest::addRow("%s %s", MethodConfig{method->id(), settings}.label().c_str(), group.c_str())
                            << method->id().c_str() << group.c_str() << settings;
                    }
                }
            }
        }
    }

    Device* card() {
        if (!m_card && !kernels::listCards().cards.empty()) {
            m_card = kernels::openCard(0);
        }
        return m_card.get();
    }

    static Settings smallLaunch(const Method& method) {
        Settings settings;
        for (const Parameter& parameter : method.info().parameters) {
            if (parameter.name == "grid" || parameter.name == "block") {
                settings[parameter.name] = parameter.name == "grid" ? 3 : 64;
            }
        }
        return settings;
    }

    /// Host memory starts at an odd address. A short case is counted twice, to try `reset`.
    static Histogram count(const Method& method, const ConformanceCase& test, Device* device, Settings settings = {}) {
        settings.merge(test.ownLaunch ? Settings{} : smallLaunch(method));
        Bytes odd(test.data.size() + 1);
        std::ranges::copy(test.data, odd.begin() + 1);
        const kernels::Buffer onDevice = device == nullptr ? nullptr : device->uploaded(test.data);
        const SampleView view = device == nullptr ? test.view(odd.data() + 1, false) : test.view(onDevice.get(), true);
        const CountSpec spec{test.type, test.channels, test.bins, view.samples(), settings};
        const std::unique_ptr<Accumulator> accumulator = method.start(spec, device);
        if (device != nullptr && accumulator->plan().launch.block.sharedBytes > device->properties().sharedPerBlock) {
            throw std::logic_error("The plan takes more shared memory than the device has.");
        }
        if (test.data.size() < 64) {
            accumulator->accumulate(view);
            accumulator->reset();
        }
        accumulator->accumulate(view);
        return accumulator->read();
    }

    void runGroup(Device* device) {
        QFETCH(const QString, method);
        QFETCH(const QString, group);
        QFETCH(const Settings, settings);
        int served = 0;
        for (const ConformanceCase& test : conformanceGroups().at(group.toStdString())) {
            m_emulator.setSeed(++m_seed);
            const Histogram expected = count(methodNamed("reference"), test, nullptr);
            try {
                const Histogram counts = count(methodNamed(method.toStdString()), test, device, settings);
                QVERIFY2(counts == expected, test.name.c_str());
                ++served;
            } catch (const Declined& refusal) {
                // Between them the methods serve every request.
                QVERIFY2(method != "auto" && method != "global" && method != "cpu", refusal.what());
            }
        }
        QVERIFY(served > 0 || (method == "cub" && group == "edges"));
    }

    static void compareSummaries(Device* device, const std::string& onlyGroup = {}) {
        for (const auto& [group, cases] : conformanceGroups()) {
            for (const ConformanceCase& test : cases) {
                if (test.rows != 1 || (!onlyGroup.empty() && group != onlyGroup)) {
                    continue;
                }
                const SampleView host = test.view(test.data.data(), false);
                const kernels::Buffer onDevice = device == nullptr ? nullptr : device->uploaded(test.data);
                const std::vector<Summary> summaries =
                    summarizerFor(device)->summarize(device == nullptr ? host : test.view(onDevice.get(), true), true);
                for (unsigned channel = 0; channel < test.channels; ++channel) {
                    QVERIFY2(agree(summaries[channel], plainSummary(host, channel)), test.name.c_str());
                }
            }
        }
    }

    static Summary plainSummary(const SampleView& view, unsigned channel) {
        Summary summary;
        for (std::uint64_t i = 0; i < view.width; ++i) {
            const Value x = valueAt(view.type, view.data + (i * view.channels + channel) * bytesOf(view.type));
            if (std::isfinite(x)) {
                summary.append({Extreme{x, i}, Extreme{x, i}, x > 0 ? std::optional(x) : std::nullopt, 1, x, 0});
            }
        }
        return summary;
    }

    static bool agree(const Summary& a, const Summary& b) {
        if (!a.min || !a.max || !b.min || !b.max) {
            return !a.min && !b.min && a.finite == 0;
        }
        const Value allowed = 1e-12L * std::max(-b.min->value, b.max->value);
        return a.finite == b.finite && a.min->value == b.min->value && a.min->index == b.min->index &&
               a.max->value == b.max->value && a.max->index == b.max->index && a.minPositive == b.minPositive &&
               std::abs(a.mean - b.mean) <= allowed &&
               std::abs(Value{a.standardDeviation()} - b.standardDeviation()) <= allowed + 1e-320L;
    }

    kernels::emulator::EmulatedDevice m_emulator;
    std::unique_ptr<Device> m_card;
    std::uint64_t m_seed = 0;
};

} // namespace warptally::tests

WARPTALLY_SUITE(conformance, ConformanceTest)
#include "conformance_test.moc"
