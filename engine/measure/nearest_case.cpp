#include "engine/measure/nearest_case.h"

#include "engine/core/wording.h"
#include "engine/measure/sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace warptally {
namespace {

/// From 0 for even data to 3 for one value.
double skewOf(std::string_view distribution) {
    const std::map<std::string_view, double> known{{"uniform", 0}, {"ramp", 0.3},  {"normal", 0.5}, {"image", 1},
                                                   {"zipf", 1.5},  {"hot90", 2.5}, {"constant", 3}};
    return known.contains(distribution) ? known.at(distribution) : 2;
}

double doublingsBetween(double a, double b) {
    return std::abs(std::log2(std::max(a, 1.0) / std::max(b, 1.0)));
}

/// The weights are round figures, in the order in which these move the recorded speeds.
double distanceOf(const Workload& workload, const CaseResult& recorded) {
    const std::string_view distribution = nameOf(workload.distribution);
    return (recorded.type != workload.type ? 4 : 0) + (isFloat(recorded.type) != isFloat(workload.type) ? 8 : 0) +
           8 * doublingsBetween(bytesOf(recorded.type), bytesOf(workload.type)) +
           doublingsBetween(1.0 * recorded.bins * recorded.channels, 1.0 * workload.bins * workload.channels) +
           (recorded.channels != workload.channels ? 1 : 0) + (recorded.strided ? 4 : 0) +
           (recorded.data != distribution ? 0.25 : 0) + std::abs(skewOf(recorded.data) - skewOf(distribution)) +
           doublingsBetween(static_cast<double>(recorded.bytes), static_cast<double>(workload.bytes)) / 8;
}

} // namespace

Workload workloadOf(const Result& result) {
    const unsigned bins = result.histogram.bins().size();
    const unsigned channel = result.channel.value_or(0);
    const CountIndex index =
        result.indexes.empty() ? CountIndex(result.histogram, channel) : result.indexes.at(channel);
    const std::span<const std::uint64_t> counts = result.histogram.counts(channel);
    const double tallest = static_cast<double>(index.peak(counts, 0, bins)) /
                           std::max(static_cast<double>(index.sumBefore(counts, bins)), 1.0);
    const bool isEven = index.evenness().value_or(Evenness{}).entropy > std::log2(bins) - 0.25;
    return {result.source.type, result.source.channelCount(), bins, result.source.bytes(),
            isEven && bins > 1                          ? Distribution::Uniform
            : tallest > 0.99                            ? Distribution::Constant
            : tallest > 0.5                             ? Distribution::Hot90
            : tallest > 0.08 && tallest * bins > 8      ? Distribution::Zipf
            : result.source.content == Content::Picture ? Distribution::Image
                                                        : Distribution::Normal};
}

Workload workloadOf(const Synthetic& data, unsigned bins) {
    return {data.type, data.channels, bins, data.samples * bytesOf(data.type), data.distribution};
}

std::optional<Match> nearestCase(std::span<const BenchRun> runs, const Workload& workload,
                                 const std::vector<MethodConfig>& configs) {
    const auto isWanted = [&](const Row& row) {
        return row.onGpu && std::ranges::count(configs, row.config.method, &MethodConfig::method) != 0;
    };
    std::optional<Match> nearest;
    double least = std::numeric_limits<double>::infinity();
    for (const BenchRun& run : runs) {
        for (const CaseResult& recorded : run.cases) {
            const auto methods = std::ranges::count_if(configs, [&](const MethodConfig& config) {
                return std::ranges::any_of(recorded.rows,
                                           [&](const Row& row) { return row.onGpu && row.config == config; });
            });
            // Among cases that are about as near, the one with more of the methods says more.
            const double distance =
                distanceOf(workload, recorded) - 4 * static_cast<double>(methods) / static_cast<double>(configs.size());
            if (distance < least && std::ranges::any_of(recorded.rows, isWanted) &&
                (recorded.sweep.empty() || !isParameter(recorded.sweep))) {
                least = distance;
                nearest = Match{&run, recorded};
            }
        }
    }
    if (nearest) {
        std::erase_if(nearest->result.rows, std::not_fn(isWanted));
    }
    return nearest;
}

std::string differencesOf(const Workload& workload, const CaseResult& recorded) {
    std::vector<std::string> parts;
    const auto note = [&](bool differs, const std::string& text) {
        if (differs) {
            parts.push_back(text);
        }
    };
    note(workload.type != recorded.type, std::string(nameOf(workload.type)));
    note(workload.channels != recorded.channels, counted(workload.channels, "channel"));
    note(workload.bins != recorded.bins, counted(workload.bins, "bin"));
    note(workload.bytes != recorded.bytes, byteSize(workload.bytes));
    note(nameOf(workload.distribution) != recorded.data,
         fmt::format("values more like the distribution “{}”", nameOf(workload.distribution)));
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace warptally
