#include "engine/measure/bench_run.h"

#include "engine/core/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace warptally {

std::string MethodConfig::label() const {
    std::string text = method;
    for (const auto& [name, value] : settings) {
        text += fmt::format(" {}={}", name, value);
    }
    return text;
}

std::string_view nameOf(Verdict verdict) {
    constexpr std::array names{"exact", "differ", "unreliable", "not run"};
    return names.at(static_cast<std::size_t>(verdict));
}

Spread spreadOf(std::vector<double> seconds) {
    std::ranges::sort(seconds);
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(seconds.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(seconds[below], seconds[std::min(below + 1, seconds.size() - 1)], place - std::floor(place));
    };
    return {quantile(0.25), quantile(0.5), quantile(0.75), static_cast<unsigned>(seconds.size())};
}

unsigned BenchCase::binCount() const {
    return static_cast<unsigned>(bins.edges.empty() ? bins.bins.value_or(defaultBins) : bins.edges.size() - 1);
}

std::string CaseResult::title() const {
    return fmt::format("{}{} {}{}{}, {}, {}", data, synthetic ? "" : ",", nameOf(type),
                       channels == 1 ? "" : fmt::format(" × {}", channels), strided ? ", unaligned region" : "",
                       counted(bins, "bin"), byteSize(bytes));
}

const Row* CaseResult::peer() const {
    const auto found = std::ranges::find_if(rows, [](const Row& row) {
        return row.ran() && row.config.method == "cub" && settingOr(row.config.settings, "counters", 32) == 32;
    });
    return found == rows.end() ? nullptr : &*found;
}

std::optional<double> CaseResult::shareOfCeiling(const Row& row) const {
    return ceiling && row.ran() ? std::optional(row.gigabytesPerSecond() / ceiling->gigabytesPerSecond())
                                : std::nullopt;
}

std::optional<double> CaseResult::ratioToPeer(const Row& row) const {
    const Row* const cub = peer();
    return cub != nullptr && row.ran() ? std::optional(row.gigabytesPerSecond() / cub->gigabytesPerSecond())
                                       : std::nullopt;
}

double CaseResult::countSeconds(const Row& row) const {
    return row.ran() ? row.seconds.median * static_cast<double>(bytes) / static_cast<double>(row.bytes) : 0;
}

double CaseResult::endToEndSeconds(const Row& row) const {
    return readSeconds + (row.onGpu ? uploadSeconds : 0) + countSeconds(row) + row.downloadSeconds;
}

bool BenchRun::verified() const {
    return std::ranges::all_of(cases, [](const CaseResult& result) {
        return std::ranges::none_of(
            result.rows, [](const Row& row) { return row.verdict == Verdict::Differs && row.config.method != "cub"; });
    });
}

std::optional<Match> findMatch(std::span<const BenchRun> runs, const BenchCase& benchCase) {
    const auto* const data = std::get_if<Synthetic>(&benchCase.source);
    std::optional<Match> best;
    for (const BenchRun& run : runs) {
        for (const CaseResult& result : run.cases) {
            const bool alike = data != nullptr && result.synthetic && result.data == nameOf(data->distribution) &&
                               result.type == data->type && result.channels == data->channels && !result.strided &&
                               result.bins == benchCase.binCount();
            if (!alike || (best && best->result.bytes >= result.bytes)) {
                continue;
            }
            std::vector<Row> rows;
            for (const MethodConfig& config : benchCase.configs) {
                if (const auto row = std::ranges::find(result.rows, config, &Row::config);
                    row != result.rows.end() && row->ran()) {
                    rows.push_back(*row);
                }
            }
            if (rows.size() == benchCase.configs.size()) {
                best = {&run, result};
                best->result.rows = std::move(rows);
            }
        }
    }
    return best;
}

} // namespace warptally
