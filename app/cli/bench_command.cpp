#include "app/cli/commands.h"
#include "app/cli/figure_program.h"
#include "app/cli/terminal.h"
#include "app/options/lesson_files.h"
#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/measure/presets.h"
#include "engine/report/bench_report.h"
#include "engine/run/registry.h"

namespace warptally {
namespace {

class Bench {
public:
    void addOptions(Options& options) {
        options.value("FILE", "", "The data to race on; without it, synthetic data",
                      [this](const std::string& path) { m_count.file.path = path; });
        options.group("Race");
        options.choice("--preset", presetNames(), "A fixed set of races",
                       [this](std::size_t index) { m_preset = presetNames().at(index); });
        options.value("--lessons", "FOLDER", "The races of these lessons, for a speeds.json beside them",
                      [this](const std::string& path) { m_lessons = path; });
        options.value("--methods", "A,B", "By default, all. cub always runs where there is a card",
                      [this](const std::string& text) { m_methods = splitAtCommas(text); });
        options.value("--runs", "N", "Timed runs of each method; by default, 20", [this](const std::string& text) {
            m_settings.runs = static_cast<unsigned>(parseCount(text, 100000));
        });
        addKernelFileOption(options, m_count);
        m_count.addTuningOptions(options);
        options.group("Synthetic data");
        options.value("--distribution", "A,B", "By default, uniform,constant",
                      [this](const std::string& text) { m_distributions = splitAtCommas(text); });
        options.value("--samples", "N", "Outside a preset, by default 1 GiB of them on a card, and 64 MiB without",
                      [this](const std::string& text) { m_samples = parseCount(text); });
        addRecipeOptions(options, m_data);
        m_count.addDataOptions(options);
        m_destination.addOptions(options, true);
    }

    void run(Engine& engine) {
        if (m_settings.runs == 0) {
            throw UsageError("--runs: there must be at least 1.");
        }
        m_settings.sharedKilobytes = m_count.sharedKilobytes;
        if (m_destination.figure().value_or(FigureFormat::Png) != FigureFormat::Png) {
            throw UsageError("-o: a run is drawn only as .png.");
        }
        const std::optional<FigureProgram> painter =
            m_destination.figure() ? std::optional(FigureProgram()) : std::nullopt;
        m_destination.prepare(m_count.inputs(), true);
        m_destination.nameHostOf(engine);
        addOwnKernel(engine);
        const kernels::CardList cards = engine.cards({});
        if (cards.cards.empty() && m_count.device) {
            throw NoCard(cards.whyNone);
        }
        if (cards.cards.empty()) {
            printMessage("Only the CPU is timed. " + cards.whyNone);
        }
        BenchRun result = raceWithProgress(engine, !cards.cards.empty());
        result.preset = m_preset;
        const auto ranSome = [](const CaseResult& one) { return std::ranges::any_of(one.rows, &Row::ran); };
        if (std::ranges::none_of(result.cases, ranSome)) {
            throw Declined("Nothing was timed: none of these methods can run here. Add cpu to --methods.");
        }
        m_destination.deliver(painter ? painter->draw(result) : benchReport(result, m_destination.format()));
        if (!result.verified()) {
            throw DeviceError(std::string("Some counts differ from the CPU's: see the rows marked 'differ'.") +
                              (m_count.kernelFile ? "" : " Check the card's memory."));
        }
    }

private:
    /// Enters the file of --kernel in the race, and makes the synthetic data suit it.
    void addOwnKernel(Engine& engine) {
        const Judgement judgement = useKernelFile(engine, m_count);
        if (!judgement.kernel) {
            return;
        }
        if (!judgement.passes()) {
            throw Declined(m_count.method + " has not passed in the emulator, so it is not raced. " +
                           inOneLine(judgement.problems[0]));
        }
        if (!m_methods.empty()) {
            m_methods.push_back(m_count.method);
        }
        if (m_count.file.path.empty() && !m_count.sample) {
            const Synthetic suited = syntheticFor(judgement.kernel->file().histogram);
            m_count.file.raw.type = m_count.file.raw.type.value_or(suited.type);
            if (!m_distributions && judgement.kernel->file().histogram.distribution) {
                m_distributions = {{std::string(nameOf(suited.distribution))}};
            }
            m_data.alphabet = m_data.alphabet != 0 ? m_data.alphabet : suited.alphabet;
        }
    }

    BenchRun raceWithProgress(Engine& engine, bool hasCard) const {
        ProgressLine progress;
        const auto show = [&](const BenchRun& soFar) { progress.show(soFar.cases.back().title(), soFar.progress); };
        return engine.benchmark({cases(hasCard), m_settings, m_count.device.value_or(0)}, {{}, show});
    }

    /// A parameter goes to each method that has one of that name, but never to a peer that was not named.
    std::vector<MethodConfig> configs(bool hasCard) const {
        std::vector<MethodConfig> list;
        Settings unused = m_count.settings;
        for (const Method* const method : allMethods()) {
            if (!m_methods.empty() && std::ranges::count(m_methods, method->id()) == 0) {
                continue;
            }
            MethodConfig& config = list.emplace_back(MethodConfig{method->id()});
            for (const Parameter& parameter : method->info().parameters) {
                if (m_count.settings.contains(parameter.name)) {
                    config.settings[parameter.name] = m_count.settings.at(parameter.name);
                    unused.erase(parameter.name);
                }
            }
        }
        std::ranges::for_each(m_methods, [](const std::string& id) { methodNamed(id); });
        if (!unused.empty()) {
            throw UsageError("--set " + unused.begin()->first + ": none of these methods has that parameter.");
        }
        if (hasCard && std::ranges::count(list, MethodConfig{"cub"}) == 0) {
            list.push_back({"cub"});
        }
        return list;
    }

    std::vector<BenchCase> cases(bool hasCard) const {
        if (!m_preset.empty() || m_lessons) {
            return preset(hasCard);
        }
        if (!m_count.file.path.empty() || m_count.sample) {
            return {{m_count.source(), m_count.givenBins(), configs(hasCard)}};
        }
        Synthetic data = m_data;
        data.type = m_count.file.raw.type.value_or(SampleType::U8);
        data.channels = m_count.file.raw.channels;
        data.samples = m_samples.value_or((hasCard ? 1024 << 20 : 64 << 20) / bytesOf(data.type));
        std::vector<BenchCase> list;
        for (const std::string& name : m_distributions.value_or(std::vector<std::string>{"uniform", "constant"})) {
            data.distribution = distributionNamed(name);
            BinOptions bins = m_count.givenBins() == BinOptions{} ? naturalBins(data) : m_count.bins;
            if (bins.bins && !bins.range && !bins.logarithmic) {
                bins.range = rangeOf(data);
            }
            list.push_back({data, bins, configs(hasCard)});
        }
        return list;
    }

    /// --methods narrows a preset down. Without a card, the CPU joins in, so that something is timed.
    std::vector<BenchCase> preset(bool hasCard) const {
        CountOptions allowed;
        allowed.device = m_count.device;
        allowed.sharedKilobytes = m_count.sharedKilobytes;
        const std::string option = m_lessons ? "--lessons" : "--preset";
        if (m_count.request() != allowed.request() || (m_lessons && !m_preset.empty())) {
            throw UsageError(option + " has its own data, bins and parameters. Leave those out, or leave it out.");
        }
        if (m_distributions || m_samples ||
            m_data != Synthetic{.seed = m_preset == "classes" ? m_data.seed : Synthetic().seed}) {
            throw UsageError(option + " has its own synthetic data. Leave those options out, or leave it out.");
        }
        std::vector<BenchCase> list =
            m_lessons ? enterRaces(loadCourse(*m_lessons)) : presetCases(m_preset, hasCard, m_data.seed);
        if (list.empty()) {
            throw UsageError("--lessons: none of these lessons has a race.");
        }
        const std::vector<MethodConfig> wanted = configs(hasCard);
        for (BenchCase& benchCase : list) {
            if (!hasCard && std::ranges::count(benchCase.configs, MethodConfig{"cpu"}) == 0) {
                benchCase.configs.push_back({"cpu"});
            }
            std::erase_if(benchCase.configs, [&](const MethodConfig& config) {
                return std::ranges::count(wanted, config.method, &MethodConfig::method) == 0;
            });
        }
        return list;
    }

    CountOptions m_count;
    Destination m_destination;
    BenchSettings m_settings;
    std::vector<std::string> m_methods;
    std::string m_preset;
    std::optional<std::string> m_lessons;
    std::optional<std::vector<std::string>> m_distributions;
    std::optional<std::uint64_t> m_samples;
    Synthetic m_data;
};

} // namespace

Command benchCommand(Options& options) {
    const auto bench = std::make_shared<Bench>();
    bench->addOptions(options);
    return [bench](Engine& engine) { bench->run(engine); };
}

} // namespace warptally
