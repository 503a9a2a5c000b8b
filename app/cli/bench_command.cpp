#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/options/count_options.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/measure/race.h"
#include "engine/report/bench_report.h"
#include "engine/run/catalog.h"
#include "kernels/runtime/cards.h"

namespace warptally {
namespace {

using Text = const std::string&;

class Bench {
public:
    void addOptions(Options& options) {
        options.value("FILE", "", "The data to race on; without it, synthetic data",
                      [this](Text path) { m_count.file.path = path; });
        options.group("Race");
        options.value("--methods", "A,B", "By default, all. cub always runs where there is a card",
                      [this](Text text) { m_methods = splitAtCommas(text); });
        options.value("--runs", "N", "Timed runs of each method; by default, 20", [this](Text text) {
            m_settings.runs = static_cast<unsigned>(parseCount(text, "--runs", 100000));
        });
        m_count.addTuningOptions(options);
        options.group("Synthetic data");
        options.value("--distribution", "A,B", "By default, uniform,constant",
                      [this](Text text) { m_distributions = splitAtCommas(text); });
        options.value("--samples", "N", "By default, 1 GiB of them on a card, and 64 MiB without",
                      [this](Text text) { m_samples = parseCount(text, "--samples"); });
        options.value("--alphabet", "N", "Whole numbers below N, with a bin each",
                      [this](Text text) { m_alphabet = parseCount(text, "--alphabet"); });
        m_count.addDataOptions(options);
        m_destination.addOptions(options, true);
    }

    void run() {
        if (m_settings.runs == 0) {
            throw UsageError("--runs: there must be at least 1.");
        }
        m_destination.prepare(m_count.file.path);
        std::unique_ptr<Device> device;
        RaceCard card;
        try {
            device = kernels::openCard(m_count.device.value_or(0));
            card.device = device.get();
        } catch (const NoCard& missing) {
            if (m_count.device) {
                throw;
            }
            printMessage(std::string("Only the CPU is timed. ") + missing.what());
            card.whyNone = "It needs an NVIDIA card.";
        }
        const BenchRun result = raceWithProgress(card);
        m_destination.deliver(benchReport(result, m_destination.format()));
        if (!result.verified()) {
            throw DeviceError(
                "Some counts differ from the CPU's: see the rows marked 'differ'. Check the card's memory.");
        }
    }

private:
    BenchRun raceWithProgress(const RaceCard& card) const {
        ProgressLine progress;
        return race(heats(card.device != nullptr), m_settings, card, {},
                    [&](const BenchRun& soFar, double share) { progress.show(soFar.heats.back().title(), share); });
    }

    /// A parameter goes to each method that has one of that name, but never to a peer that was not named.
    std::vector<Entrant> entrants(bool hasCard) const {
        std::vector<Entrant> list;
        Settings unused = m_count.settings;
        for (const std::unique_ptr<Method>& method : allMethods()) {
            if (!m_methods.empty() && std::ranges::count(m_methods, method->id()) == 0) {
                continue;
            }
            Entrant& entrant = list.emplace_back(Entrant{method->id()});
            for (const Parameter& parameter : method->info().parameters) {
                if (m_count.settings.contains(parameter.name)) {
                    entrant.settings[parameter.name] = m_count.settings.at(parameter.name);
                    unused.erase(parameter.name);
                }
            }
        }
        std::ranges::for_each(m_methods, [](Text id) { methodNamed(id); });
        if (!unused.empty()) {
            throw UsageError("--set " + unused.begin()->first + ": none of these methods has that parameter.");
        }
        if (hasCard && std::ranges::count(list, Entrant{"cub"}) == 0) {
            list.push_back({"cub"});
        }
        return list;
    }

    std::vector<Heat> heats(bool hasCard) const {
        if (!m_count.file.path.empty() || m_count.sample) {
            return {{m_count.source(), m_count.bins, entrants(hasCard)}};
        }
        const SampleType type = m_count.file.raw.type.value_or(SampleType::U8);
        const std::uint64_t samples = m_samples.value_or((hasCard ? 1024 << 20 : 64 << 20) / bytesOf(type));
        BinOptions bins = m_count.bins;
        if (m_alphabet != 0 && bins == BinOptions{}) {
            bins = {m_alphabet, Interval{0, static_cast<double>(m_alphabet)}};
        }
        std::vector<Heat> list;
        for (const std::string& name : m_distributions) {
            Synthetic data{distributionNamed(name), type, samples, m_alphabet};
            data.channels = m_count.file.raw.channels;
            list.push_back({data, bins, entrants(hasCard)});
        }
        return list;
    }

    CountOptions m_count;
    Destination m_destination;
    BenchSettings m_settings;
    std::vector<std::string> m_methods;
    std::vector<std::string> m_distributions{"uniform", "constant"};
    std::optional<std::uint64_t> m_samples;
    std::uint64_t m_alphabet = 0;
};

} // namespace

Command benchCommand(Options& options) {
    const auto bench = std::make_shared<Bench>();
    bench->addOptions(options);
    return [bench] { bench->run(); };
}

} // namespace warptally
