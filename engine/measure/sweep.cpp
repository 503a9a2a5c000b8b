#include "engine/measure/sweep.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/run/registry.h"

#include <fmt/format.h>

#include <utility>

namespace warptally {
namespace {

Synthetic& syntheticOf(BenchCase& benchCase, const std::string& axis) {
    auto* const data = std::get_if<Synthetic>(&benchCase.source);
    if (data == nullptr) {
        throw UsageError(
            fmt::format("A sweep over {} makes its own data. Pick a distribution in place of the file.", axis));
    }
    return *data;
}

BenchCase withBins(BenchCase benchCase, unsigned bins) {
    benchCase.bins = {.bins = bins, .range = benchCase.bins.range, .logarithmic = benchCase.bins.logarithmic};
    if (auto* const data = std::get_if<Synthetic>(&benchCase.source); data != nullptr && !isFloat(data->type)) {
        // Every bin is to be in use, at the same number of bytes.
        const SampleType type = largestAlphabet(data->type) < 65536 ? SampleType::U16 : data->type;
        data->samples = data->samples * bytesOf(data->type) / bytesOf(type);
        data->type = type;
        data->alphabet = bins;
        benchCase.bins = naturalBins(*data);
    }
    return benchCase;
}

BenchCase withParameter(BenchCase benchCase, const std::string& name) {
    static const std::map<std::string, std::vector<unsigned>> values{{"k", {1, 3, 7, 15, 23, 31, 39, 47, 55, 63}},
                                                                     {"copies", {1, 2, 4, 8, 16, 32}},
                                                                     {"grid", {16, 32, 64, 128, 256, 512, 1024, 2048}},
                                                                     {"block", {32, 64, 128, 256, 512, 1024}}};
    for (const MethodConfig& config : std::exchange(benchCase.configs, {})) {
        if (std::ranges::count(methodNamed(config.method).info().parameters, name, &Parameter::name) == 0) {
            continue;
        }
        for (const unsigned value : values.at(name)) {
            benchCase.configs.emplace_back(config).settings[name] = value;
        }
    }
    if (benchCase.configs.empty()) {
        throw UsageError(fmt::format("None of the chosen methods has the parameter {}.", name));
    }
    return benchCase;
}

std::optional<SweepPoint> pointOf(const CaseResult& result, const Row& row, double caseIndex) {
    const double speed = row.gigabytesPerSecond();
    if (result.sweep == "bins") {
        return SweepPoint{static_cast<double>(result.bins), grouped(result.bins), speed};
    }
    if (result.sweep == "size") {
        return SweepPoint{static_cast<double>(result.bytes), byteSize(result.bytes), speed};
    }
    if (result.sweep == "data") {
        return SweepPoint{caseIndex, result.data, speed};
    }
    const auto setting = row.config.settings.find(result.sweep);
    if (setting == row.config.settings.end()) {
        return std::nullopt;
    }
    return SweepPoint{static_cast<double>(setting->second), grouped(setting->second), speed};
}

} // namespace

const std::vector<std::string>& sweepAxes() {
    static const std::vector<std::string> axes{"bins", "size", "data", "k", "copies", "grid", "block"};
    return axes;
}

std::vector<BenchCase> sweepCases(const BenchCase& base, const std::string& axis) {
    std::vector<BenchCase> cases;
    if (axis == "bins") {
        for (unsigned bins = 4; bins <= 65536; bins *= 4) {
            cases.push_back(withBins(base, bins));
        }
    } else if (axis == "size") {
        for (std::uint64_t bytes = 64 << 10; bytes <= 1 << 30; bytes *= 4) {
            Synthetic& data = syntheticOf(cases.emplace_back(base), axis);
            data.samples = bytes / bytesOf(data.type);
        }
    } else if (axis == "data") {
        for (const Distribution distribution : allDistributions) {
            syntheticOf(cases.emplace_back(base), axis).distribution = distribution;
        }
    } else {
        cases.push_back(withParameter(base, axis));
    }
    for (BenchCase& benchCase : cases) {
        benchCase.sweep = axis;
    }
    return cases;
}

std::vector<SweepLine> sweepLines(const BenchRun& run, const std::string& axis) {
    std::vector<SweepLine> lines;
    double caseIndex = 0;
    for (const CaseResult& result : run.cases) {
        if (result.sweep != axis) {
            continue;
        }
        ++caseIndex;
        for (const Row& row : result.rows) {
            const std::optional<SweepPoint> point = pointOf(result, row, caseIndex);
            if (!row.ran() || !point) {
                continue;
            }
            MethodConfig config = row.config;
            config.settings.erase(axis);
            auto line = std::ranges::find(lines, config.label(), &SweepLine::name);
            line = line != lines.end() ? line : lines.insert(line, {config.label(), row.onGpu});
            line->points.push_back(*point);
            line->verdict = row.verdict == Verdict::Exact ? line->verdict : row.verdict;
        }
    }
    return lines;
}

} // namespace warptally
