#include "engine/measure/presets.h"

#include "engine/core/errors.h"
#include "engine/core/host_buffer.h"
#include "engine/measure/sweep.h"
#include "engine/run/catalog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

using enum Distribution;
using enum SampleType;

constexpr std::uint64_t gibibyte = 1 << 30;

std::vector<Heat> quick() {
    return {syntheticHeat(Uniform, U8, gibibyte / 4, 0, allEntrants()),
            syntheticHeat(Constant, U8, gibibyte / 4, 0, allEntrants())};
}

std::vector<Heat> trish() {
    const std::vector<Entrant> rivals{
        {"trish"}, {"trish", {{"k", 63}}}, {"podlozhnyuk256", {{"tagged", 1}}}, {"podlozhnyuk256"}, {"cub"}};
    std::vector<Heat> heats;
    for (const Distribution distribution : {Uniform, Image, Constant}) {
        heats.push_back(syntheticHeat(distribution, U8, gibibyte, 0, rivals));
    }
    Heat& everyK = heats.emplace_back(syntheticHeat(Uniform, U8, gibibyte, 0, {{"cub"}}));
    everyK.sweep = "k";
    for (unsigned k = 1; k <= 63; ++k) {
        everyK.entrants.push_back({"trish", {{"k", k}}});
    }
    return heats;
}

std::vector<Heat> alphabets() {
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t alphabet = 4; alphabet <= 32768; alphabet *= 2) {
        sizes.push_back(alphabet);
    }
    sizes.insert(sizes.end(), {64000, 100000});
    std::vector<Heat> heats;
    for (const std::uint64_t samples : {500'000'000, 1'000'000'000, 2'000'000'000}) {
        for (const std::uint64_t alphabet : sizes) {
            const SampleType wider = alphabet <= 65536 ? U16 : U32;
            const SampleType type = alphabet <= 256 ? U8 : wider;
            heats.push_back(syntheticHeat(Uniform, type, samples * bytesOf(type), alphabet,
                                          {{"replicated"}, {"cub", {{"counters", 64}}}, {"cub"}, {"auto"}}));
            heats.back().sweep = samples == 1'000'000'000 ? "bins" : "";
        }
    }
    return heats;
}

std::vector<Heat> ceiling() {
    const std::vector<Entrant> entrants{{"auto"}, {"lanes"}, {"shared"}, {"packed"}, {"partitioned"}, {"cub"}};
    std::vector<Heat> heats;
    for (const Distribution distribution : {Uniform, Constant, Normal, Zipf, Hot90, Image}) {
        const auto add = [&](SampleType type, std::uint64_t bytes, std::uint64_t alphabet) -> Heat& {
            return heats.emplace_back(syntheticHeat(distribution, type, bytes, alphabet, entrants));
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
    return heats;
}

/// Looks for cliffs between the cells of `ceiling`.
std::vector<Heat> bins() {
    std::vector<Heat> heats;
    for (const Distribution distribution : {Uniform, Hot90}) {
        for (std::uint64_t power = 2; power <= maxBins; power *= 2) {
            const bool nearCrossover = power >= 1 << 15 && power <= 1 << 18;
            for (std::uint64_t alphabet = power; alphabet <= (nearCrossover ? power * 3 / 2 : power);
                 alphabet += power / 2) {
                heats.push_back(syntheticHeat(distribution, U32, gibibyte / 2, alphabet,
                                              {{"auto"}, {"lanes"}, {"packed"}, {"partitioned"}, {"cub"}}));
                heats.back().sweep = distribution == Uniform ? "bins" : "";
            }
        }
    }
    return heats;
}

/// What `ceiling` leaves out: the other types, and edges that are not evenly spaced.
std::vector<Heat> types() {
    std::vector<Heat> heats;
    const auto add = [&](SampleType type) -> Heat& {
        return heats.emplace_back(syntheticHeat(Normal, type, gibibyte, 0, {{"auto"}, {"lanes"}, {"packed"}}));
    };
    for (const SampleType type : {I16, F16, BF16, I32, I64, F64}) {
        add(type).bins.bins = 256;
    }
    for (const SampleType type : {F16, F32}) {
        add(type).bins = {.bins = 256, .range = Interval{0.001, 1}, .logarithmic = true};
    }
    std::get<Synthetic>(add(F32).source).channels = 3;
    Heat& deepColour = add(U16);
    std::get<Synthetic>(deepColour.source).channels = 3;
    deepColour.bins.bins = 65536;
    return heats;
}

/// The lesson on coalescing: how many samples in a row a thread takes.
std::vector<Heat> coalescing() {
    Heat heat = syntheticHeat(Uniform, U8, gibibyte, 0, {{"scalar"}, {"shared"}});
    for (unsigned run = 2; run <= 1024; run *= 2) {
        heat.entrants.push_back({"scalar", {{"run", run}}});
    }
    return {heat};
}

std::vector<Heat> cpu() {
    const std::vector<Entrant> entrants{
        {"plain"}, {"cpu", {{"simd", 0}, {"threads", 1}}}, {"cpu", {{"threads", 1}}}, {"cpu"}};
    std::vector<Heat> heats;
    for (const Distribution distribution : {Uniform, Constant, Zipf, Hot90, Runs, Ramp, Image}) {
        const auto add = [&](SampleType type, std::uint64_t alphabet) -> Heat& {
            return heats.emplace_back(syntheticHeat(distribution, type, 16 * mebibyte, alphabet, entrants));
        };
        add(U8, 0);
        std::get<Synthetic>(add(U8, 0).source).channels = 3;
        add(U16, 65536);
        add(U32, 100000);
        add(F32, 0);
        add(F64, 0);
    }
    return heats;
}

/// What the Compare view shows on a machine with no card: every method, in every sweep.
std::vector<Heat> ladder() {
    const Heat base = syntheticHeat(Uniform, U8, gibibyte, 0, allEntrants());
    std::vector<Heat> heats;
    for (const std::string& axis : sweepAxes()) {
        std::ranges::move(sweepHeats(base, axis), std::back_inserter(heats));
    }
    return heats;
}

const std::vector<std::pair<std::string, std::vector<Heat> (*)()>>& presets() {
    static const std::vector<std::pair<std::string, std::vector<Heat> (*)()>> all{
        {"quick", quick},     {"trish", trish},   {"alphabets", alphabets},
        {"ceiling", ceiling}, {"ladder", ladder}, {"bins", bins},
        {"types", types},     {"cpu", cpu},       {"coalescing", coalescing}};
    return all;
}

} // namespace

std::vector<std::string> presetNames() {
    std::vector<std::string> names;
    for (const auto& preset : presets()) {
        names.push_back(preset.first);
    }
    return names;
}

std::vector<Heat> presetHeats(const std::string& name, bool hasCard) {
    for (const auto& [known, make] : presets()) {
        if (known != name) {
            continue;
        }
        std::vector<Heat> heats = make();
        for (Heat& heat : heats) {
            auto& data = std::get<Synthetic>(heat.source);
            if (!hasCard && heat.sweep != "size") {
                data.samples = std::min(data.samples, 16 * mebibyte / bytesOf(data.type));
            }
        }
        return heats;
    }
    throw UsageError(
        fmt::format("--preset: there is no preset '{}'. Choose from {}.", name, fmt::join(presetNames(), " ")));
}

std::vector<Entrant> allEntrants() {
    std::vector<Entrant> entrants;
    for (const std::unique_ptr<Method>& method : allMethods()) {
        entrants.push_back({method->id()});
    }
    return entrants;
}

Heat syntheticHeat(Distribution distribution, SampleType type, std::uint64_t bytes, std::uint64_t alphabet,
                   std::vector<Entrant> entrants) {
    const Synthetic data{distribution, type, bytes / bytesOf(type), alphabet};
    return {data, naturalBins(data), std::move(entrants)};
}

Heat heatInBins(Distribution distribution, SampleType type, std::uint64_t bytes, unsigned bins,
                std::vector<Entrant> entrants) {
    const bool spansType = isFloat(type) || bins > largestAlphabet(type) || bytesOf(type) == 1;
    Heat heat = syntheticHeat(distribution, type, bytes, spansType ? 0 : bins, std::move(entrants));
    heat.bins = {bins, rangeOf(std::get<Synthetic>(heat.source))};
    return heat;
}

} // namespace warptally
