#include "engine/measure/race.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/platform.h"
#include "engine/core/wording.h"
#include "engine/gpu/cold_stopwatch.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/measure/bench_input.h"
#include "engine/run/registry.h"
#include "kernels/runtime/cards.h"

#include <fmt/format.h>

#include <bit>

namespace warptally {
namespace {

Machine describeMachine(const Device* card) {
    Machine machine{platform::today(), WARPTALLY_VERSION, platform::processorName(), workerCount(), {}, 0, {}, {}, {}};
    if (card != nullptr) {
        const kernels::CudaVersions versions = kernels::listCards().versions;
        machine.card = card->properties().name;
        machine.smCount = card->properties().smCount;
        machine.driver =
            fmt::format("{} (CUDA {})", platform::nvidiaDriverVersion(), kernels::versionText(versions.driver));
        machine.cudaRuntime = kernels::versionText(versions.runtime);
        machine.cub = versions.cub;
    }
    return machine;
}

class MethodTimer {
public:
    MethodTimer(const BenchSettings& settings, Device* card, std::stop_token stop)
        : m_settings(settings), m_card(card), m_stop(std::move(stop)) {
        if (card != nullptr) {
            card->capSharedMemory(std::size_t{1024} * settings.sharedKilobytes);
            m_stopwatch.emplace(*card);
        }
    }

    Row ceiling(const BenchInput& input) {
        const SampleView view = input.share(1, true);
        const auto reading = m_card->kernels().startReading(
            *m_card, kernelSpecOf({view.type, view.channels, input.bins(), view.samples()}));
        const Spread seconds = repeated([&] { return m_stopwatch.value().time([&] { reading->add(rowsOf(view)); }); });
        return {{"read ceiling"}, true,   Verdict::Exact, {}, {.method = "read ceiling", .launch = reading->plan()},
                view.bytes(),     seconds};
    }

    Row time(const MethodConfig& config, BenchInput& input) {
        const Method& method = methodNamed(config.method);
        Row row{config, method.runsOn() == RunsOn::Gpu || (method.runsOn() == RunsOn::Either && m_card != nullptr)};
        if (row.onGpu && m_card == nullptr) {
            row.note = "It needs an NVIDIA card.";
            return row;
        }
        try {
            measure(row, method, input);
        } catch (const Declined& refusal) {
            row.verdict = Verdict::NotRun;
            row.note = refusal.what();
        } catch (const UsageError& misfit) {
            row.note = misfit.what(); // A setting that only the method itself can rule out.
        } catch (const DeviceError& failure) {
            row.verdict = Verdict::NotRun;
            row.note = failure.what();
        }
        return row;
    }

private:
    double once(Accumulator& accumulator, const SampleView& view) {
        throwIfStopped(m_stop);
        const std::optional<Accumulator::OwnTiming> own = accumulator.timeItself(view);
        m_bytesSeen = own ? own->bytes : view.bytes();
        if (own) {
            return own->seconds;
        }
        const auto count = [&] {
            accumulator.reset();
            accumulator.accumulate(view);
        };
        if (view.onDevice) {
            return m_stopwatch.value().time(count);
        }
        const Clock clock;
        count();
        accumulator.read(); // The CPU's result is complete only once its tables are added up.
        return clock.seconds();
    }

    template <class Once>
    Spread repeated(Once runOnce) {
        constexpr int warmUps = 2;
        for (int i = 0; i < warmUps; ++i) {
            runOnce();
        }
        std::vector<double> seconds(m_settings.runs);
        std::ranges::generate(seconds, runOnce);
        return spreadOf(std::move(seconds));
    }

    /// Tries ever larger shares, so that a slow method is found out before it has taken long.
    std::uint64_t partsWithinBudget(Accumulator& accumulator, const BenchInput& input, bool onGpu) {
        constexpr std::uint64_t firstTryBytes = 1 << 20;
        std::uint64_t parts = std::bit_ceil(divideUp(input.description().bytes, firstTryBytes));
        once(accumulator, input.share(parts, onGpu));
        while (parts > 1 && 2 * once(accumulator, input.share(parts, onGpu)) <= m_settings.secondsPerRun) {
            parts /= 2;
        }
        return parts;
    }

    void measure(Row& row, const Method& method, BenchInput& input) {
        const SampleView all = input.share(1, row.onGpu);
        const CountSpec spec{all.type, all.channels, input.bins(), all.samples(), row.config.settings,
                             false,    true,         m_stop};
        const std::unique_ptr<Accumulator> accumulator = method.start(spec, row.onGpu ? m_card : nullptr);
        const std::uint64_t parts = partsWithinBudget(*accumulator, input, row.onGpu);
        const SampleView view = input.share(parts, row.onGpu);
        once(*accumulator, view);
        const Clock download;
        const Histogram counts = accumulator->read();
        row.downloadSeconds = row.onGpu ? download.seconds() : 0;
        judge(row, method.info().reliable, counts, input.expected(parts));
        row.plan = accumulator->plan();
        row.bytes = m_bytesSeen;
        if (m_bytesSeen == 0 && view.bytes() != 0) {
            throw Declined("No sample lies inside its range.");
        }
        if (m_bytesSeen != view.bytes() && row.note.empty()) {
            row.note = fmt::format("It saw only the {} of the samples that lie inside its range.",
                                   percent(static_cast<double>(m_bytesSeen) / static_cast<double>(view.bytes())));
        }
        row.seconds = repeated([&] { return once(*accumulator, view); });
        if (row.verdict == Verdict::Exact) {
            judge(row, true, accumulator->read(), input.expected(parts)); // The last timed run counts too.
        }
    }

    const BenchSettings& m_settings;
    Device* m_card;
    std::stop_token m_stop;
    std::optional<ColdStopwatch> m_stopwatch;
    std::uint64_t m_bytesSeen = 0; ///< In the last run.
};

} // namespace

RaceCard openRaceCard(const std::function<std::unique_ptr<Device>()>& open) {
    try {
        const Clock clock;
        return {open(), clock.seconds()};
    } catch (const NoCard&) {
        return {};
    }
}

void judge(Row& row, bool reliable, const Histogram& counts, const Histogram& expected) {
    std::uint64_t wrongBins = 0;
    std::uint64_t missing = 0;
    for (unsigned channel = 0; channel < expected.channels(); ++channel) {
        missing += expected.samples(channel) - std::min(counts.samples(channel), expected.samples(channel));
        for (unsigned bin = 0; bin < expected.bins().size(); ++bin) {
            wrongBins += counts.counts(channel)[bin] == expected.counts(channel)[bin] ? 0 : 1;
        }
    }
    if (!reliable) {
        row.verdict = Verdict::Unreliable;
        row.note = fmt::format("It loses updates by design: {} this time.", grouped(missing));
    } else if (counts != expected) {
        row.verdict = Verdict::Differs;
        row.note = fmt::format("Against the CPU's counts: {} wrong, {} missing.", counted(wrongBins, "bin"),
                               counted(missing, "sample"));
    } else {
        row.verdict = Verdict::Exact;
    }
}

BenchRun race(const std::vector<BenchCase>& cases, const BenchSettings& settings, const RaceCard& card,
              const Progress<BenchRun>& progress) {
    double rows = 0;
    for (const BenchCase& benchCase : cases) {
        validate(benchCase.bins);
        for (const MethodConfig& config : benchCase.configs) {
            methodNamed(config.method).validate(config.settings);
            ++rows;
        }
    }
    BenchRun run{describeMachine(card.device.get()), {}, settings, {}};
    run.machine.startSeconds = card.startSeconds;
    MethodTimer timer(settings, card.device.get(), progress.stop);
    double done = 0;
    for (const BenchCase& benchCase : cases) {
        BenchInput input(benchCase, card.device.get(), progress.stop);
        CaseResult& result = run.cases.emplace_back(input.description());
        if (card.device != nullptr) {
            result.ceiling = timer.ceiling(input);
        }
        for (const MethodConfig& config : benchCase.configs) {
            result.rows.push_back(timer.time(config, input));
            run.progress = ++done / rows;
            if (progress.onPartial) {
                progress.onPartial(run);
            }
        }
    }
    return run;
}

} // namespace warptally
