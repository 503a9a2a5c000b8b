#include "engine/measure/presets.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/measure/request_classes.h"
#include "engine/measure/sweep.h"
#include "engine/run/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

using enum Distribution;
using enum SampleType;

constexpr std::uint64_t gibibyte = 1 << 30;

std::vector<BenchCase> quick() {
    return {syntheticCase(Uniform, U8, gibibyte / 4, 0, allMethodConfigs()),
            syntheticCase(Constant, U8, gibibyte / 4, 0, allMethodConfigs())};
}

std::vector<BenchCase> trish() {
    const std::vector<MethodConfig> rivals{
        {"trish"}, {"trish", {{"k", 63}}}, {"podlozhnyuk256", {{"tagged", 1}}}, {"podlozhnyuk256"}, {"cub"}};
    std::vector<BenchCase> cases;
    for (const Distribution distribution : {Uniform, Image, Constant}) {
        cases.push_back(syntheticCase(distribution, U8, gibibyte, 0, rivals));
    }
    BenchCase& everyK = cases.emplace_back(syntheticCase(Uniform, U8, gibibyte, 0, {{"cub"}}));
    everyK.sweep = "k";
    for (unsigned k = 1; k <= 63; ++k) {
        everyK.configs.push_back({"trish", {{"k", k}}});
    }
    return cases;
}

std::vector<BenchCase> alphabets() {
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t alphabet = 4; alphabet <= 32768; alphabet *= 2) {
        sizes.push_back(alphabet);
    }
    sizes.insert(sizes.end(), {64000, 100000});
    std::vector<BenchCase> cases;
    for (const std::uint64_t samples : {500'000'000, 1'000'000'000, 2'000'000'000}) {
        for (const std::uint64_t alphabet : sizes) {
            const SampleType wider = alphabet <= 65536 ? U16 : U32;
            const SampleType type = alphabet <= 256 ? U8 : wider;
            cases.push_back(syntheticCase(Uniform, type, samples * bytesOf(type), alphabet,
                                          {{"replicated"}, {"cub", {{"counters", 64}}}, {"cub"}, {"auto"}}));
            cases.back().sweep = samples == 1'000'000'000 ? "bins" : "";
        }
    }
    return cases;
}

std::vector<BenchCase> ceiling() {
    const std::vector<MethodConfig> configs{{"auto"}, {"lanes"}, {"shared"}, {"packed"}, {"partitioned"}, {"cub"}};
    std::vector<BenchCase> cases;
    for (const Distribution distribution : {Uniform, Constant, Normal, Zipf, Hot90, Image}) {
        const auto add = [&](SampleType type, std::uint64_t bytes, std::uint64_t alphabet) -> BenchCase& {
            return cases.emplace_back(syntheticCase(distribution, type, bytes, alphabet, configs));
        };
        for (const unsigned channels : {1, 3, 4}) {
            std::get<Synthetic>(add(U8, gibibyte, 0).source).channels = channels;
        }
        add(U8, gibibyte, 0).region = StridedRegion{4099, 3, 4001};
        for (const std::uint64_t alphabet : {1024, 4096, 16384, 65536}) {
            add(U16, gibibyte, alphabet);
        }
        add(U32, gibibyte, 100000);
        add(U32, gibibyte, 1048576);
        if (distribution == Uniform || distribution == Normal) {
            add(F32, gibibyte, 0).bins.bins = 256;
            add(F32, gibibyte, 0).bins.bins = 4096;
        }
        for (const std::uint64_t mebibytes : {2, 8, 32}) {
            add(U8, mebibytes * mebibyte, 0);
        }
        add(U16, 32 * mebibyte, 65536);
    }
    return cases;
}

/// Looks for cliffs between the cells of `ceiling`.
std::vector<BenchCase> bins() {
    std::vector<BenchCase> cases;
    for (const Distribution distribution : {Uniform, Hot90}) {
        for (std::uint64_t power = 2; power <= maxBins; power *= 2) {
            const bool nearCrossover = power >= 1 << 15 && power <= 1 << 18;
            for (std::uint64_t alphabet = power; alphabet <= (nearCrossover ? power * 3 / 2 : power);
                 alphabet += power / 2) {
                cases.push_back(syntheticCase(distribution, U32, gibibyte / 2, alphabet,
                                              {{"auto"}, {"lanes"}, {"packed"}, {"partitioned"}, {"cub"}}));
                cases.back().sweep = distribution == Uniform ? "bins" : "";
            }
        }
    }
    return cases;
}

/// What `ceiling` leaves out: the other types, and edges that are not evenly spaced.
std::vector<BenchCase> types() {
    std::vector<BenchCase> cases;
    const auto add = [&](SampleType type) -> BenchCase& {
        return cases.emplace_back(syntheticCase(Normal, type, gibibyte, 0, {{"auto"}, {"lanes"}, {"packed"}}));
    };
    for (const SampleType type : {I16, F16, BF16, I32, I64, F64}) {
        add(type).bins.bins = 256;
    }
    for (const SampleType type : {F16, F32}) {
        add(type).bins = {.bins = 256, .range = Interval{0.001, 1}, .logarithmic = true};
    }
    std::get<Synthetic>(add(F32).source).channels = 3;
    BenchCase& deepColour = add(U16);
    std::get<Synthetic>(deepColour.source).channels = 3;
    deepColour.bins.bins = 65536;
    return cases;
}

/// How many samples in a row a thread takes.
std::vector<BenchCase> coalescing() {
    BenchCase benchCase = syntheticCase(Uniform, U8, gibibyte, 0, {{"scalar"}, {"shared"}});
    for (unsigned run = 2; run <= 1024; run *= 2) {
        benchCase.configs.push_back({"scalar", {{"run", run}}});
    }
    return {benchCase};
}

std::vector<BenchCase> cpu() {
    const std::vector<MethodConfig> configs{
        {"plain"}, {"cpu", {{"simd", 0}, {"threads", 1}}}, {"cpu", {{"threads", 1}}}, {"cpu"}};
    std::vector<BenchCase> cases;
    for (const Distribution distribution : {Uniform, Constant, Zipf, Hot90, Runs, Ramp, Image}) {
        const auto add = [&](SampleType type, std::uint64_t alphabet) -> BenchCase& {
            return cases.emplace_back(syntheticCase(distribution, type, 16 * mebibyte, alphabet, configs));
        };
        add(U8, 0);
        std::get<Synthetic>(add(U8, 0).source).channels = 3;
        add(U16, 65536);
        add(U32, 100000);
        add(F32, 0);
        add(F64, 0);
    }
    return cases;
}

/// What the Compare view shows on a machine with no card: every method, in every sweep.
std::vector<BenchCase> ladder() {
    const BenchCase base = syntheticCase(Uniform, U8, gibibyte, 0, allMethodConfigs());
    std::vector<BenchCase> cases;
    for (const std::string& axis : sweepAxes()) {
        std::ranges::move(sweepCases(base, axis), std::back_inserter(cases));
    }
    return cases;
}

using Preset = std::pair<std::string_view, std::vector<BenchCase> (*)()>;
constexpr std::array presets{Preset("quick", quick),     Preset("trish", trish),   Preset("alphabets", alphabets),
                             Preset("ceiling", ceiling), Preset("ladder", ladder), Preset("bins", bins),
                             Preset("types", types),     Preset("cpu", cpu),       Preset("coalescing", coalescing),
                             Preset("classes", nullptr)};

} // namespace

std::vector<std::string> presetNames() {
    std::vector<std::string> names(presets.size());
    std::ranges::transform(presets, names.begin(), [](const auto& preset) { return std::string(preset.first); });
    return names;
}

std::vector<BenchCase> presetCases(const std::string& name, bool hasCard, std::uint64_t seed) {
    const auto* const preset = std::ranges::find(presets, name, &Preset::first);
    if (preset == presets.end()) {
        throw UsageError(Option::Preset,
                         fmt::format("there is no preset '{}'. Choose from {}.", name, fmt::join(presetNames(), " ")));
    }
    std::vector<BenchCase> cases = preset->second != nullptr ? preset->second() : classCases(seed);
    for (BenchCase& benchCase : cases) {
        auto& data = std::get<Synthetic>(benchCase.source);
        if (!hasCard && benchCase.sweep != "size") {
            data.samples = std::min(data.samples, 16 * mebibyte / bytesOf(data.type));
        }
    }
    return cases;
}

std::vector<MethodConfig> allMethodConfigs() {
    std::vector<MethodConfig> configs;
    for (const Method* const method : allMethods()) {
        configs.push_back({method->id()});
    }
    return configs;
}

BenchCase syntheticCase(Distribution distribution, SampleType type, std::uint64_t bytes, std::uint64_t alphabet,
                        std::vector<MethodConfig> configs) {
    const Synthetic data{distribution, type, bytes / bytesOf(type), alphabet};
    return {data, naturalBins(data), std::move(configs)};
}

BenchCase caseInBins(Distribution distribution, SampleType type, std::uint64_t bytes, unsigned bins,
                     std::vector<MethodConfig> configs) {
    const bool spansType = isFloat(type) || bins > largestAlphabet(type) || bytesOf(type) == 1;
    BenchCase benchCase = syntheticCase(distribution, type, bytes, spansType ? 0 : bins, std::move(configs));
    benchCase.bins = {bins, rangeOf(std::get<Synthetic>(benchCase.source))};
    return benchCase;
}

} // namespace warptally
